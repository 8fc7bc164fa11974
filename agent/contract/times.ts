/** Times of day as visitors write them, which both agents must read alike. */
const TIME =
  /(?:\b(after|from|before|until|by) )?(?<![\d:+-])\b(?:(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b|(\d\d?):(\d\d)\b)/gi;

export interface TimeOfDay {
  /** Since midnight. */
  minutes: number;
  relation: "at" | "after" | "before";
}

export function timesIn(text: string): TimeOfDay[] {
  return [...text.matchAll(TIME)].map(([, word, hour12, minute12 = "0", half, hour24, minute24]) => ({
    minutes: half
      ? ((Number(hour12) % 12) + (half.toLowerCase() === "p" ? 12 : 0)) * 60 + Number(minute12)
      : Number(hour24) * 60 + Number(minute24),
    relation: !word ? "at" : /after|from/i.test(word) ? "after" : "before",
  }));
}
