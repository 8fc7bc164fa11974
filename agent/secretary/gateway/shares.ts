/** Who gets the budget while it is short: a newcomer first, then whoever asks on, and an investigation last. */
import { DAY, MINUTE } from "../../runtime/time.ts";
import type { Nanos } from "./prices.ts";

/** What is spent or reserved against a cap. */
export interface Standing {
  period: "day" | "month";
  name: string;
  spent: Nanos;
  cap: Nanos;
}

/** Of a day's cap. By default that is five answers, the first with a cold cache. */
const NEWCOMERS_PART = 1 / 300;
/** The part of each cap that is open to all when its period starts, and when it ends. The rest is the newcomers'. */
const OPEN = { day: [0.2, 0.8], month: [0.1, 0.9] } as const;
/** Of a day's cap. Stopping one halfway would waste what it has cost, so this much is set aside when it starts. */
const INVESTIGATION = { part: 0.075, lastsMs: 2 * MINUTE };

function elapsed(period: Standing["period"], now: Date): number {
  if (period === "day") return (now.getTime() % DAY) / DAY;
  const [start, end] = [0, 1].map((next) => Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + next)) as [
    number,
    number,
  ];
  return (now.getTime() - start) / (end - start);
}

export class Shares {
  #investigator: string | undefined;
  #underWay = new Map<string, { upTo: Nanos; since: number }>();

  constructor([small, large]: [string, string]) {
    this.#investigator = large === small ? undefined : large;
  }

  /** `theirs` is what the visitor has spent today. The caps themselves are the ledger's to hold. */
  admits(visitor: string, model: string, theirs: Nanos, standing: Standing[], now: Date): boolean {
    for (const [other, { since }] of this.#underWay)
      if (Math.abs(now.getTime() - since) > INVESTIGATION.lastsMs) this.#underWay.delete(other);
    if (theirs < (this.#underWay.get(visitor)?.upTo ?? 0)) return true;
    const dayCap = standing.find(({ period }) => period === "day")?.cap ?? 0;
    const needed = model === this.#investigator ? dayCap * INVESTIGATION.part : 0;
    if (!needed && theirs < dayCap * NEWCOMERS_PART) return true;
    const isOpen = standing.every(({ period, spent, cap }) => {
      const [first, last] = OPEN[period];
      return spent + needed < cap * (first + (last - first) * elapsed(period, now));
    });
    if (isOpen && needed) this.#underWay.set(visitor, { upTo: theirs + needed, since: now.getTime() });
    return isOpen;
  }
}
