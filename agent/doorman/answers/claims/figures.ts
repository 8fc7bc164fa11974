/** Counts of tests and files, which must have been shown as such, and all other figures. */
import { holds, type Rule } from "./rule.ts";

const NUMBER = /(?<![\p{Script=Latin}\d_]|\p{L}-|\d[.,])\d+(?:[,_]\d{3})*(?:\.\d+)?/gu;
const NUMBER_AND_UNIT = new RegExp(String.raw`(${NUMBER.source})(?:[ -]?(%|\p{L}+))?`, "gu");
const SPELT_OUT = "eleven|twelve|\\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\\w+)?|hundred|thousand";
/** After one of these, a figure does not count the noun that follows: "404 when files are missing". */
const LINKING = "in|of|and|or|to|for|the|a|an|per|each|when|if|on|with|as|by|from|that|so|before|after|is|are";
const COUNT = new RegExp(
  String.raw`(?<![\w.,-])(\d+(?:[,._]\d{3})*k?|${SPELT_OUT})\+? (?:(?!(?:${LINKING}) )[\w-]+ ){0,2}?(test files?|files?|tests?|specs?)\b(?! (?:size|name|descriptor|runner|timeout))`,
  "gi",
);
/** The facts say "191 in agent/", and code says "MAX_FILES = 500". */
const FILES_IN_FOLDER = /\b(\d+) in \S+\//g;
const NAMED_COUNT = /(files|tests)\w{0,20}["']? ?[:=] ?(\d[\d_]*)/gi;

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
/** How many times larger code may write a figure that prose gives in a unit: 120_000 is "2 minutes". */
const SCALES: [RegExp, number[]][] = [
  [/^(%|percent)$/, [0.01]],
  [/^(s|secs?|seconds?)$/, [SECOND]],
  [/^(mins?|minutes?)$/, [MINUTE, MINUTE / SECOND]],
  [/^(h|hours?)$/, [HOUR, HOUR / SECOND]],
  [/^days?$/, [DAY, DAY / SECOND]],
  [/^(k|ki?b|kilobytes?)$/, [1e3, 2 ** 10]],
  [/^(m|mi?b|megabytes?|million)$/, [1e6, 2 ** 20]],
];

function countKey(number: string, noun: string): string {
  return `${number.replace(/[,._]/g, "").toLowerCase()} ${/file/i.test(noun) ? "files" : "tests"}`;
}

function countsIn(shown: string): string[] {
  return [
    ...[...shown.matchAll(COUNT)].map(([, number = "", noun = ""]) => countKey(number, noun)),
    ...[...shown.matchAll(FILES_IN_FOLDER)].map(([, number = ""]) => countKey(number, "files")),
    ...[...shown.matchAll(NAMED_COUNT)].map(([, noun = "", number = ""]) => countKey(number, noun)),
  ];
}

function amount(written: string): number {
  return Number(written.replace(/[,_]/g, ""));
}

export function figureRules(prose: string, shown: string, visitorsWords: string): Rule[] {
  const count = (written: string, number = "", noun = ""): boolean => {
    // As in "JUnit 5 tests".
    const [version] = /\p{Lu}\w+ \d+$/u.exec(prose.slice(0, prose.indexOf(written) + number.length)) ?? [];
    return countsIn(shown).includes(countKey(number, noun)) || (version !== undefined && holds(shown, version));
  };
  let known: Set<number> | undefined;
  const figure = (_: string, number = "", unit = ""): boolean => {
    known ??= new Set(
      (`${shown}\n${visitorsWords}`.match(NUMBER) ?? [])
        .map(amount)
        .flatMap((exact) => [exact, Math.round(exact), Math.floor(exact)]),
    );
    const scales = SCALES.find(([units]) => units.test(unit.toLowerCase()))?.[1] ?? [];
    return [1, ...scales].some((scale) => known?.has(Number((amount(number) * scale).toPrecision(15))));
  };
  return [
    [COUNT, count],
    [NUMBER_AND_UNIT, figure],
  ];
}
