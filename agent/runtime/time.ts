/** Lengths of time, and waiting. */
import { setTimeout as sleep } from "node:timers/promises";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The UTC day, as 2027-01-31. */
export function dayOf(time: number | Date): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A failure that waiting will not cure. */
export class Hopeless extends Error {}

/** Tries until the attempt stops throwing. At the deadline, throws with the last failure as the cause. */
export async function waitFor<T>(what: string, seconds: number, attempt: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + seconds * 1000;
  for (let pause = 20; ; pause = Math.min(pause * 1.5, 5000)) {
    try {
      return await attempt();
    } catch (cause) {
      if (cause instanceof Hopeless || performance.now() > deadline)
        throw new Error(`Gave up waiting for ${what}`, { cause });
    }
    await sleep(pause);
  }
}
