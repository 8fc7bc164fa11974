import { setImmediate } from "node:timers/promises";

export const MAX_MEGABYTES = 20;
export const MAX_SECONDS = 20;
export const MAX_STEPS = 2_000_000;

/** Its message is ours alone, so it holds no address, password or event text. */
export class CalendarError extends Error {}

/** Bounds the work on one calendar, and lets the secretary's other work run meanwhile. */
export class Effort {
  #steps = 0;
  #restedAt = 0;

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS)
      throw new CalendarError(
        `it has too many events or repeats: the limit is ${MAX_STEPS.toLocaleString("en-US")} steps of work`,
      );
  }

  async take(steps: number): Promise<void> {
    this.spend(steps);
    if (this.tired) await this.rest();
  }

  get tired(): boolean {
    return this.#steps - this.#restedAt >= 5000;
  }

  async rest(): Promise<void> {
    this.#restedAt = this.#steps;
    await setImmediate();
  }
}
