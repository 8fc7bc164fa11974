/** iCalendar text as a tree that holds only what decides busy time. Titles and descriptions are never parsed. */
import ICAL from "ical.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../runtime/time.ts";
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
/** What parsing a rule and setting it up take. It is paid with the line, so that counting lines foresees it. */
const STEPS_FOR_A_RULE = 20;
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
    [/[\r\n]RRULE[;:]/gi, STEPS_FOR_A_RULE],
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

/** The line, if it is about one of these addresses. One that cannot be read leaves the event busy. */
function ownAttendance(content: string, line: number, addresses: string[]): Property[] {
  if (!addresses.some((address) => content.toLowerCase().includes(address))) return [];
  try {
    const property = parseProperty("ATTENDEE", content, line);
    // iCloud puts an account's path in the value, and the address in a parameter.
    const named = [property.value.replace(/^mailto:/i, ""), property.parameters.email];
    return named.some((address) => addresses.includes(address?.toLowerCase() ?? "")) ? [property] : [];
  } catch {
    return [];
  }
}

/**
 * Each VCALENDAR in the text. A text that is cut short is refused, since its missing events would read as free.
 * Of the attendees, only those with one of the owner's `addresses`, given in lower case, are kept.
 */
export async function parseCalendars(text: string, effort: Effort, addresses: string[] = []): Promise<Component[]> {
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
      effort.spend(STEPS_FOR_A_PROPERTY + (needed === "RRULE" ? STEPS_FOR_A_RULE : 0));
      current.properties.push(parseProperty(needed, content, line));
    } else if (addresses.length > 0 && /^ATTENDEE[;:]/i.test(content)) {
      const own = ownAttendance(content, line, addresses);
      effort.spend(own.length * STEPS_FOR_A_PROPERTY);
      current.properties.push(...own);
    }
  });
  if (open.length > 1) throw new CalendarError("it is cut short: END:VCALENDAR is missing");
  return file.children;
}

export interface Time {
  wall: number;
  kind: "date" | "local" | "utc";
  property: Property;
}

/** Days follow the wall clock across a clock change. The rest is elapsed time. */
export interface Length {
  days: number;
  elapsed: number;
}

export function parseTime(property: Property, text: string = property.value): Time {
  const [, year, month, day, hour, minute = "00", second = "00", utc] =
    /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)?)?(Z)?$/i.exec(text.trim()) ?? [];
  const date = Date.parse(`${year}-${month}-${day}T00:00Z`);
  const wall = Date.parse(`${year}-${month}-${day}T${hour ?? "00"}:${minute}:${second === "60" ? "59" : second}Z`);
  if (Number.isNaN(wall) || new Date(date).getUTCDate() !== Number(day)) throw invalid(property, "has no valid date");
  return { wall, kind: hour === undefined ? "date" : utc ? "utc" : "local", property };
}

export function parseLength(property: Property, text: string = property.value): Length {
  const match = /^([+-]?)P(?=T?\d)(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/i.exec(text.trim());
  if (!match) throw invalid(property, "has no valid duration");
  const part = (index: number): number => Number(match[1] + (match[index] ?? "0"));
  const length = { days: part(2) * 7 + part(3), elapsed: part(4) * HOUR + part(5) * MINUTE + part(6) * SECOND };
  if (Math.abs(length.days + length.elapsed / DAY) > 4e6) throw invalid(property, "has no valid duration");
  return length;
}

/** The values of RDATE, EXDATE or FREEBUSY. Only periods have an end. */
export function parseList(property: Property): { start: Time; end?: Time | Length }[] {
  const values = property.value.split(",").filter((value) => value.trim());
  return values.map((value) => {
    const [first, second] = value.split("/");
    const start = parseTime(property, first);
    if (second === undefined) return { start };
    return { start, end: /p/i.test(second) ? parseLength(property, second) : parseTime(property, second) };
  });
}
