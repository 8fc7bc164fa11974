/** How long the owner's jobs lasted, from dates as a CV writes them. */
import type { Period, Profile } from "./profile.ts";

/** In English, German, French, Spanish, Portuguese, Italian and Dutch. The first three letters or more will do. */
const MONTHS = [
  "january januar janvier enero janeiro gennaio januari",
  "february februar fevrier febrero fevereiro febbraio februari",
  "march marz maerz mrz mars marzo marco maart mrt",
  "april avril abril aprile",
  "may mai mayo maio maggio mei",
  "june juni juin junio junho giugno",
  "july juli juillet julio julho luglio",
  "august aout agosto augustus",
  "september septembre septiembre setembro settembre",
  "october oktober octobre octubre outubro ottobre",
  "november novembre noviembre novembro",
  "december dezember decembre diciembre dezembro dicembre",
].map((names) => ` ${names}`);
const YEAR = String.raw`(?<!\d)(?:19|20)\d\d(?!\d)`;
const NOW = "present|now|today|current|currently|ongoing|date";
const NUMBER = String.raw`\d\d?(?!\d)`;
const WORD = String.raw`(?!(?:from|since|to|until) )\p{L}+\d?[.,]{0,2}[ /-](?:de |of |${NUMBER}(?:st|nd|rd|th)?,? )?`;
const DATE = `(?:(?:${NUMBER} )?${WORD}|(?:${NUMBER}[-/.]){1,2})?${YEAR}(?:[-/.]${NUMBER}){0,2}`;
const RANGE = new RegExp(
  String.raw`(?<![\p{L}\d])(?:(${DATE}) ?(?:to|until|[-–—]+) ?((?:${NOW})\b|${DATE})|since (${DATE}))`,
  "iu",
);

const isNow = (typed: string): boolean => new RegExp(`^(${NOW})$`, "i").test(typed);

/** `isWhole` is false where something beside the year could not be read, as in "2022-13" or "03/04/2022". */
export function dateOf(typed: string): { date: string | undefined; isWhole: boolean } {
  const plain = typed.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const [before = "", year, after = ""] = plain.split(new RegExp(`(${YEAR})`));
  const words = `${before} ${after}`.match(/[a-z]{3,}|q\d|h\d/g) ?? [];
  const named = words.map((word) => MONTHS.findIndex((names) => names.includes(` ${word}`)) + 1);
  // After the year the month comes first. Before it, it may be either number.
  const numbers = before.match(/\d+/g) ?? after.match(/\d+/) ?? [];
  const months = new Set((words.length > 0 ? named : numbers.map(Number)).filter((one) => one >= 1 && one <= 12));
  if (year && months.size === 1) return { date: `${year}-${String([...months][0]).padStart(2, "0")}`, isWhole: true };
  return { date: year, isWhole: year !== undefined && !/[\p{L}\d]/u.test(before + after) };
}

const isDate = (typed: string): boolean => isNow(typed) || dateOf(typed).isWhole;

/** Undefined unless both ends have a year, and are in order. Of a date that fails `isDate`, the year counts. */
export function periodOf(from: string | undefined, to: string | undefined): Period | undefined {
  const start = from && dateOf(from).date;
  if (!start) return undefined;
  if (!to || isNow(to)) return { start };
  const end = dateOf(to).date;
  return end && end >= start.slice(0, end.length) ? { start, end } : undefined;
}

/** The ends of a line's first range, as they were typed. */
function datesIn(line: string): string[] {
  const [range = "", from, to, since] = RANGE.exec(line) ?? [];
  if (!from || !to) return since ? [since] : [];
  // In "Lead, Acme 2019 to 2021" the word before the year is not meant as a month.
  const isMeant =
    isDate(from) || /(^|[(|*_])\s*$/.test(line.slice(0, line.indexOf(range))) || !/^(\d{4}|\D+)$/.test(to);
  return [isMeant ? from : from.replace(/^\p{L}\D*/u, ""), to];
}

export function periodIn(line: string): Period | undefined {
  const [from, to] = datesIn(line);
  return periodOf(from, to);
}

/** For the owner to read. They are not refused, since a résumé may be written for other readers too. */
export function unreadDates({ cv, notes }: Pick<Profile, "cv" | "notes">): string[] {
  const unread = (place: string, dates: (string | undefined)[]): string[] =>
    dates.flatMap((date) =>
      date && !isDate(date)
        ? `${place}: no month can be read in "${date}", so at most its year counts. Write it like 2022-03 or March 2022.`
        : [],
    );
  return [
    ...cv.work.flatMap(({ name, position, startDate, endDate }) =>
      unread(`The job "${name ?? position ?? ""}"`, [startDate, endDate]),
    ),
    ...notes.flatMap(({ title, text }) => unread(`The note "${title}"`, text.split("\n").flatMap(datesIn))),
  ];
}

const AWAY =
  "career|parental|maternity|paternity|family|medical|sick|health|personal|planned|study|travel|garden(ing)?";
const BREAK = new RegExp(
  `^(on |a )?((${AWAY}|sabbatical) (break|leave|gap|pause|sabbatical)|break|sabbatical|hiatus|gap year|time off|leave of absence|` +
    "unemployed|between jobs|job search|travell?ing|(full.time|stay.at.home|family) (parent|mother|father|mum|mom|dad|carer|caregiver))" +
    "( (for|to|in|and|with|&) .*)?$",
  "i",
);

/** Whether an entry's title names time away from work. "Parental leave cover" is a job. */
export function isBreak(title: string): boolean {
  const [head = ""] = title.replace(/^[\W\d]*(to [\W\d]*)?/, "").split(/[(:.\n]/);
  return head.split(/[,|/·*_]| [-–—] /).some((piece) => BREAK.test(piece.replace(RANGE, "").trim()));
}

/** Months that lie in several periods count once. Where only a year is given, its middle is taken. */
export function lengthOf(periods: Period[], today: string): string {
  const monthOf = (date: string): number => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7) || 7);
  const months = new Set<number>();
  for (const { start, end = today } of periods) {
    const last = Math.min(monthOf(end) - Number(end.length === 4), monthOf(today));
    for (let month = monthOf(start); month <= last; month++) months.add(month);
  }
  const counted = (count: number, unit: string): string => `${count} ${unit}${count === 1 ? "" : "s"}`;
  if (periods.some(({ start, end }) => start.length === 4 || end?.length === 4))
    return months.size < 6 ? "under a year" : `about ${counted(Math.round(months.size / 12), "year")}`;
  const [years, rest] = [Math.floor(months.size / 12), months.size % 12];
  return [years > 0 && counted(years, "year"), (rest > 0 || years === 0) && counted(rest, "month")]
    .filter(Boolean)
    .join(" ");
}
