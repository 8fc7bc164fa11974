/** Which time zone a visitor is in, by their browser or their words. */
const USUAL_NAMES: Record<string, RegExp> = {
  "America/Los_Angeles": /\b(P[SD]?T|[Pp]acific|San Francisco|Seattle|California)\b/,
  "America/Denver": /\b(M[SD]T|[Mm]ountain time)\b/,
  "America/Chicago": /\b(C[SD]T|[Cc]entral time|Austin|Texas)\b/,
  "America/New_York": /\b(E[SD]?T|[Ee]astern time|NYC|Boston)\b/,
  "Europe/Berlin": /\b(CES?T|Germany|Munich)\b/,
  "Europe/London": /\b(BST|UK)\b/,
  "Asia/Kolkata": /\b(India|Kolkata|Bangalore|Bengaluru|Mumbai|Delhi)\b/i,
  UTC: /\b(UTC|GMT)\b(?! ?[+-])/,
};
/** Places in the time zone database that are more often ordinary words or names. */
const NOT_PLACES =
  /^(Christmas|Easter|Center|Wake|Reunion|Resolute|Davis|Casey|Palmer|Dawson|Regina|Sofia|Stanley|Troll|Knox)$/;

/** The runtime's own spelling, so that no more can be said with a zone's name than which zone it is. */
export function knownZone(name: unknown): string | undefined {
  const zones = [...Object.keys(USUAL_NAMES), ...Intl.supportedValuesOf("timeZone")];
  if (typeof name !== "string") return undefined;
  if (zones.includes(name)) return name;
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions();
    return zones.find((zone) => zone === timeZone);
  } catch {
    return undefined;
  }
}

/** Small letters without accents, with one space before each word. */
function spaced(text: string): string {
  return ` ${text}`
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z]+/gi, " ")
    .toLowerCase();
}

/** The zone that is named last, since a visitor may correct themselves. */
export function zoneIn(written: string): string | undefined {
  // "A call with Sydney" names a person.
  const wish = written.replace(/\b(with|this is|I['’]m|I am) \p{Lu}\p{Ll}+\b(?! time| \p{Lu})/gu, "");
  const words = spaced(`${wish} `);
  const cities = Intl.supportedValuesOf("timeZone").map((zone): [string, number] => {
    const city = zone.slice(zone.lastIndexOf("/") + 1);
    return [zone, NOT_PLACES.test(city) ? -1 : words.lastIndexOf(` ${city.replace(/[_-]/g, " ").toLowerCase()} `)];
  });
  const usual = Object.entries(USUAL_NAMES).map(([zone, names]): [string, number] => {
    const last = [...wish.matchAll(new RegExp(names, `${names.flags}g`))].at(-1);
    // Its place among the words, where the cities are found.
    return [zone, last ? spaced(wish.slice(0, last.index)).length - 1 : -1];
  });
  return [...usual, ...cities].filter(([, at]) => at >= 0).sort((a, b) => b[1] - a[1])[0]?.[0];
}
