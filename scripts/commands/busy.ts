import { pathToFileURL } from "node:url";
import { Clock, parseOffset } from "../../agent/runtime/clock.ts";
import { DAY } from "../../agent/runtime/time.ts";
import { Calendars } from "../../agent/secretary/calendar/calendars.ts";
import { isAddress } from "../../agent/secretary/mail/email.ts";

export interface BusyOptions {
  from?: string;
  to?: string;
  zone: string;
  username?: string;
  owner?: string[];
  json?: boolean;
}

function clockOf(zone: string): Clock {
  try {
    return Clock.of(zone);
  } catch {
    throw new Error(`--zone ${zone} is not a time zone. Give a name such as Europe/Berlin.`);
  }
}

function instant(flag: string, given: string, clock: Clock): number {
  const [, date, time = "00:00", offset] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i.exec(given.trim()) ?? [];
  const wall = Date.parse(`${date}T${time}Z`);
  // Date takes 30 February for a day in March.
  if (Number.isNaN(wall) || !new Date(`${date}T00:00Z`).toISOString().startsWith(`${date}T`))
    throw new Error(`${flag} ${given} is not a date such as 2027-03-01, or a time such as 2027-03-01T09:00Z.`);
  return offset ? wall - (parseOffset(offset) ?? 0) : clock.instant(wall);
}

export async function showBusy(places: string[], options: BusyOptions): Promise<string> {
  const { from, to, zone, username, owner = [], json } = options;
  const clock = clockOf(zone);
  const start = from === undefined ? Date.now() : instant("--from", from, clock);
  const end = to === undefined ? start + 14 * DAY : instant("--to", to, clock);
  if (end <= start) throw new Error("--to must be later than --from.");
  const password = username ? process.env.DOORMAN_CALENDAR_PASSWORD : undefined;
  if (username && !password) throw new Error("--username needs the password in DOORMAN_CALENDAR_PASSWORD.");
  const sources = places.map((place) => ({
    url: /^\s*(https?|webcals?|file):/i.test(place) ? place : pathToFileURL(place).href,
    username,
    password,
  }));
  const addresses = owner.flatMap((given) => given.split(",")).map((given) => given.trim().replace(/^mailto:/i, ""));
  const wrong = addresses.find((address) => !isAddress(address));
  if (wrong !== undefined) throw new Error(`--owner ${wrong} is not an email address, such as ada@example.com.`);
  const calendars = new Calendars(sources, zone, addresses);
  const busy = await calendars.busy({ start, end });
  for (const remark of calendars.remarks) console.error(remark);

  const utc = (time: number): string => new Date(time).toISOString();
  if (json) return JSON.stringify(busy.map(({ start, end }) => ({ start: utc(start), end: utc(end) })));
  const local = (time: number): string => utc(clock.wall(time)).slice(0, 16).replace("T", " ");
  const heading = `${busy.length > 0 ? "Busy" : "Nothing is busy"} from ${local(start)} to ${local(end)}, in ${zone}`;
  return [heading, ...busy.map(({ start, end }) => `  ${local(start)} to ${local(end)}`)].join("\n");
}
