import { setImmediate } from "node:timers/promises";

export const MAX_MEGABYTES = 20;
export const MAX_SECONDS = 20;
export const MAX_STEPS = 2_000_000;
export const STEPS_BETWEEN_RESTS = 5000;

/** Its message is ours alone, so it holds no address, password or event text. */
export class CalendarError extends Error {}

/** Bounds the work on one calendar, and lets the secretary's other work run meanwhile. */
export class Effort {
  /** Where the event that is being worked on begins, so that the owner can find one that repeats too often. */
  line: number | undefined;
  #steps = 0;
  #restedAt = 0;

  spend(steps: number): void {
    this.foresee(steps);
    this.#steps += steps;
  }

  /** Refuses now what would be refused later. It spends nothing, and `steps` must be no more than is sure to come. */
  foresee(steps: number): void {
    if (this.#steps + steps <= MAX_STEPS) return;
    const where = this.line === undefined ? "" : `, which ran out on the VEVENT at line ${this.line}`;
    throw new CalendarError(
      `it has too many events or repeats: the limit is ${MAX_STEPS.toLocaleString("en-US")} steps of work${where}`,
    );
  }

  async take(steps: number): Promise<void> {
    this.spend(steps);
    if (this.tired) await this.rest();
  }

  get tired(): boolean {
    return this.#steps - this.#restedAt >= STEPS_BETWEEN_RESTS;
  }

  async rest(): Promise<void> {
    this.#restedAt = this.#steps;
    await setImmediate();
  }
}
