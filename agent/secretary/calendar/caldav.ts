/** tsdav's own discovery and fetching take some failures for an empty calendar, so only its requests are used. */
import { type DAVResponse, davRequest } from "tsdav";
import { DAY } from "./clock.ts";
import { bodyOf, refusal } from "./download.ts";
import { CalendarError } from "./limits.ts";
import type { Span } from "./span.ts";

const NAMESPACES = { "xmlns:d": "DAV:", "xmlns:c": "urn:ietf:params:xml:ns:caldav" };
const PROPERTIES = {
  "d:resourcetype": {},
  "d:current-user-principal": {},
  "c:calendar-home-set": {},
  "c:supported-calendar-component-set": {},
};
const SHIFTED = {
  "c:prop-filter": { _attributes: { name: "RECURRENCE-ID" }, "c:param-filter": { _attributes: { name: "RANGE" } } },
};

/** Nothing, if the address does not answer as WebDAV does. */
async function ask(url: URL, method: string, depth: string, query: object, init: RequestInit) {
  let status = 0;
  const answers = await davRequest({
    url: url.href,
    init: { method: method as "PROPFIND" | "REPORT", headers: { depth }, body: query },
    fetchOptions: init,
    fetch: async (input, options) => {
      const response = await fetch(input, options);
      status = response.status;
      const body = await bodyOf(response);
      if (status === 207 && !/(<\/([\w-]+:)?multistatus\s*>|multistatus[^<]*\/>)$/.test(body.trimEnd().slice(-1000)))
        throw new CalendarError("the server's answer is cut short");
      return new Response(body || null, response);
    },
  });
  if (status === 401 || status === 429 || (status >= 500 && status !== 501)) throw refusal(status);
  if (status !== 207) return undefined;
  if (answers.some(({ raw }) => !raw?.multistatus)) throw new CalendarError("the server's answer is not CalDAV");
  return answers.filter(({ raw }) => raw.multistatus.response);
}

function properties(url: URL, depth: string, init: RequestInit): Promise<DAVResponse[] | undefined> {
  return ask(url, "PROPFIND", depth, { "d:propfind": { _attributes: NAMESPACES, "d:prop": PROPERTIES } }, init);
}

function holdsEvents({ props }: DAVResponse): boolean {
  const kinds = [props?.supportedCalendarComponentSet?.comp ?? []].flat();
  const events = kinds.length === 0 || kinds.some((kind) => kind._attributes?.name === "VEVENT");
  return props?.resourcetype?.calendar !== undefined && events;
}

/** iCloud keeps an account on another host, so that is allowed, but the password goes there only over TLS. */
function follow(href: unknown, from: URL): URL {
  const url = new URL(String(href), from);
  if (url.origin !== from.origin && url.protocol !== "https:")
    throw new CalendarError("the server points to another one, without TLS");
  return url;
}

/** The calendar at the address, or all of the account's. Nothing, if this is no CalDAV address. */
export async function findCalendars(url: URL, init: RequestInit): Promise<URL[] | undefined> {
  let [found] = (await properties(url, "0", init)) ?? [];
  if (!found && url.pathname === "/")
    [found] = (await properties(new URL("/.well-known/caldav", url), "0", init)) ?? [];
  if (!found?.props || url.pathname.endsWith(".ics")) return undefined;
  if (found.props.resourcetype?.calendar) return [url];
  const principal = follow(found.props.currentUserPrincipal?.href ?? url, url);
  const [account] = (await properties(principal, "0", init)) ?? [];
  const calendars: URL[] = [];
  for (const href of [account?.props?.calendarHomeSet?.href ?? []].flat()) {
    const home = follow(href, principal);
    const children = await properties(home, "1", init);
    if (!children?.every(({ ok }) => ok)) throw new CalendarError("the server did not list the account's calendars");
    calendars.push(...children.filter(holdsEvents).map((child) => follow(child.href, home)));
  }
  if (calendars.length === 0) throw new CalendarError("the account has no calendar");
  return calendars.sort();
}

function eventsNear(range: Span, margin: number, filter: object = {}): object {
  const stamp = (instant: number): string => new Date(instant).toISOString().replace(/[-:]|\.\d+/g, "");
  const near = { _attributes: { start: stamp(range.start - margin), end: stamp(range.end + margin) } };
  const events = { _attributes: { name: "VEVENT" }, "c:time-range": near, ...filter };
  return {
    "c:calendar-query": {
      _attributes: NAMESPACES,
      "d:prop": { "c:calendar-data": {} },
      "c:filter": { "c:comp-filter": { _attributes: { name: "VCALENDAR" }, "c:comp-filter": events } },
    },
  };
}

/** One iCalendar text for each series that comes near the range. */
export async function readEvents(calendar: URL, range: Span, init: RequestInit): Promise<string[]> {
  // The server places all-day and floating events in a zone of its own choice.
  const near = await ask(calendar, "REPORT", "1", eventsNear(range, 2 * DAY), init);
  if (!near) throw new CalendarError("the server refused to list its events");
  // Radicale overlooks instances that THISANDFUTURE moved into a range. Not every server has this filter.
  const shifted = await ask(calendar, "REPORT", "1", eventsNear(range, 366 * DAY, SHIFTED), init);
  const answers = [...near, ...(shifted ?? [])];
  return answers.flatMap(({ ok, href, props }) => {
    const data: unknown = props?.calendarData?._cdata ?? props?.calendarData;
    if (ok && typeof data === "string") return [data];
    // iCloud lists the calendar itself among its events.
    if (ok && href?.endsWith("/")) return [];
    throw new CalendarError("the server left out some events");
  });
}

/** Into the first calendar that allows it. The name comes from the UID, so a second write replaces the first. */
export async function writeEvent(calendars: URL[], uid: string, ics: string, init: RequestInit): Promise<void> {
  const headers = new Headers(init.headers);
  headers.set("content-type", "text/calendar; charset=utf-8");
  const name = `${uid.replace(/[^a-z\d-]/gi, (character) => `_${character.charCodeAt(0)}_`)}.ics`;
  for (const calendar of calendars) {
    const url = new URL(calendar.pathname.replace(/\/?$/, `/${name}`), calendar);
    const response = await fetch(url, { ...init, method: "PUT", headers, body: ics });
    await response.body?.cancel();
    if ([200, 201, 204].includes(response.status)) return;
    if (response.status !== 403) throw refusal(response.status);
  }
  throw refusal(403);
}
