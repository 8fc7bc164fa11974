import { mergeWithin, midnight, type Span } from "../../runtime/clock.ts";
import { DAY, MINUTE, SECOND } from "../../runtime/time.ts";
import type { BusySpan } from "./busy.ts";
import { CalendarError, download, MAX_SECONDS } from "./limits.ts";

/** An ICS address, a file: URL, or, with a user name, a CalDAV calendar or account. */
export interface CalendarSource {
  url: string;
  username?: string;
  password?: string;
  /** Whether bookings go here. Unless one source says so, they go to the first CalDAV one that does not decline. */
  write?: boolean;
}

interface Reading {
  at: number;
  range: Span;
  spans: Promise<BusySpan[]>;
}

function connect(source: CalendarSource): { url: URL; init: RequestInit; login: boolean } {
  const url = new URL(source.url.trim().replace(/^webcals?:/i, "https:"));
  const username = source.username ?? decodeURIComponent(url.username);
  const password = source.password ?? decodeURIComponent(url.password);
  url.username = "";
  url.password = "";
  const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
  const init = { headers: username ? { authorization } : undefined, signal: AbortSignal.timeout(MAX_SECONDS * SECOND) };
  return { url, init, login: username !== "" };
}

async function read(source: CalendarSource, range: Span): Promise<string[]> {
  const { url, init, login } = connect(source);
  if (login) {
    const { findCalendars, readEvents } = await import("./caldav.ts");
    const calendars = await findCalendars(url, init);
    const blocking = calendars?.filter(({ blocks }) => blocks);
    if (blocking) return (await Promise.all(blocking.map(({ url }) => readEvents(url, range, init)))).flat();
  }
  return [await download(url, init)];
}

/** Other people's messages quote addresses and content, so only an error's code is passed on. */
function reason(error: unknown): string {
  if (error instanceof CalendarError) return error.message;
  const { name, code, cause } = error as NodeJS.ErrnoException;
  if (name === "TimeoutError") return `it did not arrive within ${MAX_SECONDS} seconds`;
  if (cause) return reason(cause);
  if (code === "ENOENT") return "there is no such file";
  return `it failed with ${code ?? name}`;
}

export class Calendars {
  /** What the owner should know of the last reading. */
  remarks: string[] = [];
  readonly #sources: CalendarSource[];
  readonly #ownerZone: string;
  readonly #addresses: string[];
  readonly #target: CalendarSource | undefined;
  #last: Reading | undefined;

  /** An invitation is free if it was declined under one of the owner's `addresses`, or under a CalDAV user name. */
  constructor(sources: CalendarSource[], ownerZone: string, addresses: (string | undefined)[] = []) {
    const logins = sources.map(({ username }) => username);
    this.#addresses = [...addresses, ...logins].flatMap((address) => (address?.includes("@") ? [address] : []));
    this.#sources = sources;
    this.#ownerZone = ownerZone;
    this.#target =
      sources.find(({ write }) => write) ??
      sources.find(({ url, username, write }) => write !== false && username && !/^webcal|\.ics($|\?)/i.test(url));
  }

  /** Sorted, merged and cut to the range. Throws if any source cannot be read. */
  async busy(range: Span, options: { fresh?: boolean; ignoreUid?: string } = {}): Promise<Span[]> {
    const reading = (options.fresh ? undefined : this.#recent(range)) ?? this.#startReading(range);
    const spans = await reading.spans;
    return mergeWithin(
      range,
      spans.filter(({ uid }) => uid === undefined || uid !== options.ignoreUid),
    );
  }

  get canWrite(): boolean {
    return this.#target !== undefined;
  }

  /** Writing the same UID again replaces the event, so a new time moves it. Throws unless `canWrite`. */
  write(uid: string, ics: string): Promise<void> {
    return this.#change(uid, ics);
  }

  /** An event that is already gone, or was never written, is no error. Throws unless `canWrite`. */
  remove(uid: string): Promise<void> {
    return this.#change(uid, undefined);
  }

  async #change(uid: string, ics: string | undefined): Promise<void> {
    if (!this.#target) throw new CalendarError("No calendar takes bookings.");
    try {
      const { findCalendars, removeEvent, writeEvent } = await import("./caldav.ts");
      const { url, init } = connect(this.#target);
      const calendars = await findCalendars(url, init);
      if (!calendars) throw new CalendarError("it is not a CalDAV calendar");
      await (ics === undefined ? removeEvent(calendars, uid, init) : writeEvent(calendars, uid, ics, init));
    } catch (error) {
      throw this.#failure(this.#target, "written", error);
    } finally {
      this.#last = undefined;
    }
  }

  #recent({ start, end }: Span): Reading | undefined {
    const last = this.#last;
    const covers = last && last.range.start <= start && end <= last.range.end;
    return covers && Math.abs(Date.now() - last.at) < MINUTE ? last : undefined;
  }

  #startReading({ start, end }: Span): Reading {
    // Whole days, because the next caller's range starts from a later "now".
    const range = { start: midnight(start), end: midnight(end) + DAY };
    const spans = this.#readAll(range);
    const reading = { at: Date.now(), range, spans };
    spans.catch(() => {
      if (this.#last === reading) this.#last = undefined;
    });
    this.#last = reading;
    return reading;
  }

  /** One source at a time, so that only one large calendar is in memory. */
  async #readAll(range: Span): Promise<BusySpan[]> {
    const spans: BusySpan[][] = [];
    this.remarks = [];
    for (const source of this.#sources) {
      const onUnknownZone = (line: number): unknown =>
        this.remarks.push(
          `${this.#name(source)} names an unknown time zone, first at line ${line}. Such an event blocks every time that it could mean.`,
        );
      const options = { addresses: this.#addresses, onUnknownZone };
      const { busyTime } = await import("./busy.ts");
      try {
        spans.push(await busyTime(await read(source, range), range, this.#ownerZone, options));
      } catch (error) {
        throw this.#failure(source, "read", error);
      }
    }
    return spans.flat();
  }

  #name(source: CalendarSource): string {
    return this.#sources.length > 1 ? `Calendar ${this.#sources.indexOf(source) + 1}` : "The calendar";
  }

  #failure(source: CalendarSource, action: string, error: unknown): CalendarError {
    return new CalendarError(`${this.#name(source)} cannot be ${action}: ${reason(error)}.`);
  }
}
