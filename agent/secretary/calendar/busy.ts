import type { BusySpan } from "./calendars.ts";
import { parseCalendars, STEPS_FOR_AN_EVENT } from "./components.ts";
import { Effort } from "./limits.ts";
import { busyInFreeBusy, busyInSeries, type Entry } from "./series.ts";
import { mergeWithin, type Span } from "./span.ts";
import { Zones } from "./zones.ts";

/** The busy time in one source's iCalendar texts. Throws rather than leave out what it cannot understand. */
export async function busyTime(texts: string[], range: Span, ownerZone: string): Promise<BusySpan[]> {
  const effort = new Effort();
  const context = { range, effort, zones: new Zones(ownerZone, range, effort) };
  const busy: BusySpan[] = [];
  const add = (spans: Span[], uid?: string): void => {
    for (const span of mergeWithin(range, spans)) busy.push({ ...span, uid });
  };

  const series = new Map<string | Entry, Entry[]>();
  for (const text of texts)
    for (const calendar of await parseCalendars(text, effort))
      for (const event of calendar.children) {
        const entry = { event, calendar };
        if (event.name === "VFREEBUSY") add(await busyInFreeBusy(entry, context));
        if (event.name !== "VEVENT") continue;
        const key = event.first("UID")?.value.replace(/\\([,;\\])/g, "$1") ?? entry;
        if (!series.get(key)?.push(entry)) series.set(key, [entry]);
      }

  for (const [key, entries] of series) {
    effort.line = entries[0]?.event.line;
    await effort.take(STEPS_FOR_AN_EVENT * entries.length);
    add(await busyInSeries(entries, context), typeof key === "string" ? key : undefined);
  }
  return busy;
}
