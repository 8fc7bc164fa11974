/** tsdav's own discovery and fetching take some failures for an empty calendar, so only its requests are used. */
import { unescape as unescapeUrl } from "node:querystring";
import { type DAVResponse, davRequest } from "tsdav";
import type { Span } from "../../runtime/clock.ts";
import { DAY } from "../../runtime/time.ts";
import { isLoopback } from "../mail/email.ts";
import { bodyOf, CalendarError, lostLogin, refusal } from "./limits.ts";

export interface Calendar {
  url: URL;
  /** Whether its events take up the owner's time. */
  blocks: boolean;
  /** Whether a booking, with the visitor's name and address, may go into it. */
  takesBookings: boolean;
}

/** With the address that gave it, after redirects, to which its links are relative. */
type Answer = DAVResponse & { from: URL };

const WELL_KNOWN = "/.well-known/caldav";
const MAX_REDIRECTS = 5;
const NAMESPACES = { "xmlns:d": "DAV:", "xmlns:c": "urn:ietf:params:xml:ns:caldav" };
const PROPERTIES = {
  "d:resourcetype": {},
  "d:current-user-principal": {},
  "d:owner": {},
  "d:current-user-privilege-set": {},
  "c:calendar-home-set": {},
  "c:schedule-calendar-transp": {},
  "c:supported-calendar-component-set": {},
};
const SHIFTED = {
  "c:prop-filter": { _attributes: { name: "RECURRENCE-ID" }, "c:param-filter": { _attributes: { name: "RANGE" } } },
};

/** iCloud keeps an account on another host, so that is allowed, but the password leaves this machine only over TLS. */
function follow(href: unknown, from: URL): URL {
  const url = new URL(String(href), from);
  const isLocal = isLoopback(from.hostname) && isLoopback(url.hostname) && url.protocol === from.protocol;
  if (url.origin !== from.origin && url.protocol !== "https:" && !isLocal)
    throw new CalendarError("the server points to another one, without TLS");
  return url;
}

/** The well-known address exists to name the account's server, so its redirects alone keep the login. */
async function discover(url: URL, init: RequestInit | undefined, left = MAX_REDIRECTS): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: "manual" });
  const location = response.headers.get("location");
  if (!location || response.status < 300 || response.status >= 400) return response;
  await response.body?.cancel();
  if (left === 0) throw new CalendarError("the server redirects without end");
  return discover(follow(location, url), init, left - 1);
}

/** Such an answer tells nothing of what is at the address. */
function isOutage(status: number): boolean {
  return status === 401 || status === 429 || (status >= 500 && status !== 501);
}

/** Nothing, if the address does not answer as WebDAV does. */
async function ask(
  url: URL,
  method: string,
  depth: string,
  query: object,
  init: RequestInit,
): Promise<Answer[] | undefined> {
  let status = 0;
  let from = url;
  const answers = await davRequest({
    url: url.href,
    init: { method: method as "PROPFIND" | "REPORT", headers: { depth }, body: query },
    fetchOptions: init,
    fetch: async (_, options) => {
      const response = await (url.pathname === WELL_KNOWN ? discover(url, options) : fetch(url, options));
      if (!lostLogin(url, response)) status = response.status;
      // A server that was reached without the login is not sent it afterwards.
      if (!response.redirected || new URL(response.url).origin === url.origin) from = new URL(response.url);
      const body = await bodyOf(response);
      if (status === 207 && !/(<\/([\w-]+:)?multistatus\s*>|multistatus[^<]*\/>)$/.test(body.trimEnd().slice(-1000)))
        throw new CalendarError("the server's answer is cut short");
      return new Response(body || null, response);
    },
  });
  if (isOutage(status)) throw refusal(status);
  if (status !== 207) return undefined;
  if (answers.some(({ raw }) => !raw?.multistatus)) throw new CalendarError("the server's answer is not CalDAV");
  return answers.filter(({ raw }) => raw.multistatus.response).map((answer) => ({ ...answer, from }));
}

function properties(url: URL, depth: string, init: RequestInit): Promise<Answer[] | undefined> {
  return ask(url, "PROPFIND", depth, { "d:propfind": { _attributes: NAMESPACES, "d:prop": PROPERTIES } }, init);
}

function holdsEvents({ props }: DAVResponse): boolean {
  const kinds = [props?.supportedCalendarComponentSet?.comp ?? []].flat();
  const events = kinds.length === 0 || kinds.some((kind) => kind._attributes?.name === "VEVENT");
  return props?.resourcetype?.calendar !== undefined && events;
}

/** Nextcloud names the sharer as the owner. sabre/dav names the sharee, but marks the calendar as shared. */
function isOwn({ props, href = "", from }: Answer, principal: URL): boolean {
  const path = (url: URL): string => unescapeUrl(url.pathname).replace(/\/$/, "").toLowerCase();
  const owner = props?.owner?.href;
  if (props?.resourcetype?.shared || href.includes("_shared_by_")) return false;
  return owner === undefined || path(new URL(String(owner), from)) === path(principal);
}

function isWritable({ props }: Answer): boolean {
  const privileges = [props?.currentUserPrivilegeSet?.privilege ?? []].flat().flatMap(Object.keys);
  return privileges.length === 0 || privileges.some((name) => ["all", "write", "bind"].includes(name));
}

/** The calendar at the address, or all of the account's. Nothing, if this is no CalDAV address. */
export async function findCalendars(url: URL, init: RequestInit): Promise<Calendar[] | undefined> {
  let [found] = (await properties(url, "0", init)) ?? [];
  if (!found && url.pathname === "/") [found] = (await properties(new URL(WELL_KNOWN, url), "0", init)) ?? [];
  if (!found?.props || url.pathname.endsWith(".ics")) return undefined;
  // The owner chose this one, whoever's it is and however it is marked.
  if (found.props.resourcetype?.calendar) return [{ url: found.from, blocks: true, takesBookings: true }];
  const principal = follow(found.props.currentUserPrincipal?.href ?? found.from, found.from);
  const [account] = (await properties(principal, "0", init)) ?? [];
  const calendars: Calendar[] = [];
  for (const href of [account?.props?.calendarHomeSet?.href ?? []].flat()) {
    const children = await properties(follow(href, principal), "1", init);
    if (!children?.every(({ ok }) => ok)) throw new CalendarError("the server did not list the account's calendars");
    for (const child of children.filter(holdsEvents))
      calendars.push({
        url: follow(child.href, child.from),
        blocks: !child.props?.scheduleCalendarTransp?.transparent,
        takesBookings: isOwn(child, principal) && isWritable(child),
      });
  }
  if (calendars.length === 0) throw new CalendarError("the account has no calendar");
  return calendars.sort((a, b) => Number(b.blocks) - Number(a.blocks) || (a.url.href < b.url.href ? -1 : 1));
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

/** The event's name comes from its UID, so a second write replaces the first. Gives the status. */
async function send(method: string, uid: string, { url }: Calendar, init: RequestInit): Promise<number> {
  const name = `${uid.replace(/[^a-z\d-]/gi, (character) => `_${character.charCodeAt(0)}_`)}.ics`;
  const response = await fetch(new URL(url.pathname.replace(/\/?$/, `/${name}`), url), { ...init, method });
  await response.body?.cancel();
  return response.status;
}

async function holds(calendar: Calendar, uid: string, init: RequestInit): Promise<boolean> {
  const status = await send("GET", uid, calendar, init);
  if (isOutage(status)) throw refusal(status);
  return status === 200;
}

export async function removeEvent(calendars: Calendar[], uid: string, init: RequestInit): Promise<void> {
  for (const calendar of calendars) {
    if (!(await holds(calendar, uid, init))) continue;
    const status = await send("DELETE", uid, calendar, init);
    if (![200, 204].includes(status) && (await holds(calendar, uid, init))) throw refusal(status);
  }
}

/** Over the event wherever it is, or else into the first of the owner's own calendars that allows it. */
export async function writeEvent(calendars: Calendar[], uid: string, ics: string, init: RequestInit): Promise<void> {
  const headers = new Headers(init.headers);
  headers.set("content-type", "text/calendar; charset=utf-8");
  const holders: Calendar[] = [];
  if (calendars.length > 1)
    for (const calendar of calendars) if (await holds(calendar, uid, init)) holders.push(calendar);
  let failure = new CalendarError("the account has no calendar of its own to write to; give one calendar's address");
  for (const calendar of new Set([...holders, ...calendars].filter(({ takesBookings }) => takesBookings))) {
    const status = await send("PUT", uid, calendar, { ...init, headers, body: ics });
    if ([200, 201, 204].includes(status))
      return removeEvent(
        holders.filter((holder) => holder !== calendar),
        uid,
        init,
      );
    failure = refusal(status);
    // Nextcloud answers 404 for a calendar that may only be read.
    if (![403, 404, 405].includes(status)) break;
  }
  throw failure;
}
