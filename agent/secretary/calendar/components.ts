/** iCalendar text as a tree that holds only what decides busy time. Titles and descriptions are never parsed. */
import ICAL from "ical.js";
import { CalendarError, type Effort, STEPS_BETWEEN_RESTS } from "./limits.ts";

export interface Property {
  name: string;
  parameters: Record<string, string | undefined>;
  value: string;
  line: number;
}

const NEEDED_NAMES =
  "UID|SEQUENCE|STATUS|TRANSP|DTSTART|DTEND|DURATION|RRULE|RDATE|EXRULE|EXDATE|RECURRENCE-ID|FREEBUSY|TZID|TZOFFSETFROM|TZOFFSETTO|X-WR-TIMEZONE|X-MICROSOFT-CDO-BUSYSTATUS";
const NEEDED = new RegExp(`^(${NEEDED_NAMES})\\s*[;:]`, "i");
const STEPS_FOR_A_PROPERTY = 2;
export const STEPS_FOR_AN_EVENT = 5;
/** Values stay text, because ical.js reads 30 February as March and an unknown zone as the host's. */
const UNTYPED = { name: "untyped", value: {}, param: {}, property: {}, propertyGroups: false };
const MAX_LINE = 500_000;
/** ical.js takes quadratic time over a line's parameters. */
const MAX_PARTS = 50;

export class Component {
  readonly name: string;
  readonly line: number;
  readonly properties: Property[] = [];
  readonly children: Component[] = [];

  constructor(name: string, line: number) {
    this.name = name;
    this.line = line;
  }

  all(name: string): Property[] {
    return this.properties.filter((property) => property.name === name && property.value !== "");
  }

  first(name: string): Property | undefined {
    return this.properties.find((property) => property.name === name && property.value !== "");
  }

  required(name: string): Property {
    const property = this.first(name);
    if (!property) throw new CalendarError(`the ${this.name} at line ${this.line} has no ${name}`);
    return property;
  }

  keyword(name: string): string | undefined {
    return this.first(name)?.value.toUpperCase();
  }
}

export function invalid({ name, line }: Pick<Property, "name" | "line">, problem = "is not valid"): CalendarError {
  return new CalendarError(`the ${name} at line ${line} ${problem}`);
}

/** Counting is many times quicker than parsing, so a text with too many lines or events is refused by its count. */
async function foreseeSize(text: string, effort: Effort): Promise<void> {
  const costs = [
    [/[\r\n]BEGIN:VEVENT[\r\n]+\S/gi, STEPS_FOR_AN_EVENT],
    [new RegExp(`[\\r\\n](?:${NEEDED_NAMES})[;:]`, "gi"), STEPS_FOR_A_PROPERTY],
    [/\r*\n|\r+/g, 1],
  ] as const;
  let steps = 0;
  for (const [pattern, cost] of costs)
    for (let count = 1; pattern.test(text); count++) {
      steps += cost;
      if (count % STEPS_BETWEEN_RESTS > 0) continue;
      effort.foresee(steps);
      await effort.rest();
    }
  effort.foresee(steps);
}

async function forEachLine(text: string, effort: Effort, take: (content: string, line: number) => void): Promise<void> {
  const lines = /([^\r\n]*)(?:\r*\n|\r+|$)/g;
  let [unfolded, startLine] = ["", 1];
  for (let line = 1; lines.lastIndex < text.length; line++) {
    effort.spend(1);
    if (effort.tired) await effort.rest();
    const content = lines.exec(text)?.[1] ?? "";
    if (content[0] === " " || content[0] === "\t") unfolded += content.slice(1);
    else if (content) {
      take(unfolded, startLine);
      unfolded = content;
      startLine = line;
    }
  }
  take(unfolded, startLine);
}

function parseProperty(name: string, content: string, line: number): Property {
  if (content.length > MAX_LINE) throw invalid({ name, line }, `is longer than ${MAX_LINE} characters`);
  if (content.split(";", MAX_PARTS + 1).length > MAX_PARTS)
    throw invalid({ name, line }, `has more than ${MAX_PARTS} parts`);
  if (content[name.length] === ":") return { name, parameters: {}, value: content.slice(name.length + 1).trim(), line };
  // Some writers leave a zone such as "(UTC+01:00) Amsterdam" unquoted, colon and all.
  const quoted = content.replace(/;TZID=([^";:]{0,40}[+-]\d\d?:\d\d[^";:]*)(?=[;:])/i, ';TZID="$1"');
  try {
    const [, parameters, , value] = ICAL.parse.property(quoted, UNTYPED) as [
      string,
      Property["parameters"],
      "",
      string,
    ];
    return { name, parameters, value: value.trim(), line };
  } catch {
    throw invalid({ name, line });
  }
}

/** Each VCALENDAR in the text. A text that is cut short is refused, since its missing events would read as free. */
export async function parseCalendars(text: string, effort: Effort): Promise<Component[]> {
  if (!/^\s*BEGIN:VCALENDAR/i.test(text)) {
    if (text.trim() === "") throw new CalendarError("it is empty");
    if (/^\s*</.test(text)) throw new CalendarError("it is a web page, perhaps a login page, and not a calendar");
    throw new CalendarError("it is not iCalendar text in UTF-8, which starts with BEGIN:VCALENDAR");
  }
  await foreseeSize(text, effort);
  const file = new Component("file", 0);
  const open = [file];
  await forEachLine(text, effort, (content, line) => {
    const current = open.at(-1) ?? file;
    const mark = /^\s*(BEGIN|END):\s*([\w-]+)\s*$/i.exec(content);
    const boundary = mark?.[1]?.toUpperCase();
    const name = mark?.[2]?.toUpperCase();
    const needed = NEEDED.exec(content)?.[1]?.toUpperCase();
    const misplaced = (): CalendarError => new CalendarError(`it is cut short or damaged near line ${line}`);
    if (boundary === "BEGIN" && name) {
      if ((name === "VCALENDAR") !== (current === file)) throw misplaced();
      if (name === "VEVENT" && current.name !== "VCALENDAR") throw misplaced();
      const component = new Component(name, line);
      current.children.push(component);
      open.push(component);
    } else if (boundary === "END") {
      if (open.pop()?.name !== name) throw misplaced();
    } else if (current === file) {
      if (content.trim()) throw misplaced();
    } else if (needed) {
      effort.spend(STEPS_FOR_A_PROPERTY);
      current.properties.push(parseProperty(needed, content, line));
    }
  });
  if (open.length > 1) throw new CalendarError("it is cut short: END:VCALENDAR is missing");
  return file.children;
}
