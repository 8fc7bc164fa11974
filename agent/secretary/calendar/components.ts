/** iCalendar text as a tree that holds only what decides busy time. Titles and descriptions are never parsed. */
import ICAL from "ical.js";
import { CalendarError, type Effort } from "./limits.ts";

export interface Property {
  name: string;
  parameters: Record<string, string | undefined>;
  value: string;
  line: number;
}

const NEEDED =
  /^(UID|SEQUENCE|STATUS|TRANSP|DTSTART|DTEND|DURATION|RRULE|RDATE|EXRULE|EXDATE|RECURRENCE-ID|FREEBUSY|TZID|TZOFFSETFROM|TZOFFSETTO|X-WR-TIMEZONE|X-MICROSOFT-CDO-BUSYSTATUS)\s*[;:]/i;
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
    return this.all(name)[0];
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

async function* unfold(text: string, effort: Effort): AsyncGenerator<{ content: string; line: number }> {
  let pending = { content: "", line: 1 };
  let line = 0;
  for (const [, content = ""] of text.matchAll(/([^\r\n]*)(?:\r*\n|\r+|$)/g)) {
    effort.spend(1);
    if (effort.tired) await effort.rest();
    line++;
    if (/^[ \t]/.test(content)) pending.content += content.slice(1);
    else if (content) {
      yield pending;
      pending = { content, line };
    }
  }
  yield pending;
}

function parseProperty(name: string, content: string, line: number): Property {
  if (content.length > MAX_LINE) throw invalid({ name, line }, `is longer than ${MAX_LINE} characters`);
  if (content.split(";", MAX_PARTS + 1).length > MAX_PARTS)
    throw invalid({ name, line }, `has more than ${MAX_PARTS} parts`);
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
  const file = new Component("file", 0);
  const open = [file];
  for await (const { content, line } of unfold(text, effort)) {
    const current = open.at(-1) ?? file;
    const [, boundary, name] = /^\s*(BEGIN|END):\s*([\w-]+)\s*$/i.exec(content)?.map((s) => s.toUpperCase()) ?? [];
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
      effort.spend(2);
      current.properties.push(parseProperty(needed, content, line));
    }
  }
  if (open.length > 1) throw new CalendarError("it is cut short: END:VCALENDAR is missing");
  return file.children;
}
