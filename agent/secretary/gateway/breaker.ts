import { MINUTE, SECOND } from "../../runtime/time.ts";

const FAILURES = 3;
const PROBE_EVERY_MS = 5 * SECOND;
const LONGEST_PAUSE_MS = 10 * MINUTE;
const LASTING_MS = 5 * MINUTE;

/**
 * Stops the calls to a model after a few failures in a row, since each costs a visitor's time and may be billed.
 * Once the free probe is answered, one call is tried. The probe can be answered while calls still fail, so the pause
 * before it doubles with each trial that fails.
 */
export class Breaker {
  #probe: () => Promise<boolean>;
  #onLasting: () => void;
  #state: "up" | "stopped" | "ready for a trial" = "up";
  #failures = 0;
  #pauseMs = 0;
  #downSince = 0;

  constructor(probe: () => Promise<boolean>, onLasting: () => void) {
    this.#probe = probe;
    this.#onLasting = onLasting;
  }

  get isStopped(): boolean {
    return this.#state === "stopped";
  }

  /** For each call that is made. Gives the way to say whether the API answered it; only the first word counts. */
  begin(): (answered: boolean) => void {
    const isTrial = this.#state !== "up";
    if (isTrial) this.#state = "stopped";
    let isKnown = false;
    return (answered) => {
      if (isKnown) return;
      isKnown = true;
      if (isTrial) this.#endTrial(answered);
      else if (this.#state === "up") this.#count(answered);
    };
  }

  #count(answered: boolean): void {
    this.#failures = answered ? 0 : this.#failures + 1;
    if (this.#failures < FAILURES) return;
    [this.#state, this.#failures, this.#pauseMs, this.#downSince] = ["stopped", 0, 0, Date.now()];
    this.#probeAfter(0);
  }

  #endTrial(answered: boolean): void {
    if (answered) this.#state = "up";
    else {
      this.#pauseMs = Math.min(this.#pauseMs * 2 || PROBE_EVERY_MS, LONGEST_PAUSE_MS);
      this.#probeAfter(this.#pauseMs);
    }
  }

  #probeAfter(ms: number): void {
    if (Date.now() - this.#downSince >= LASTING_MS) this.#onLasting();
    setTimeout(async () => {
      if (await this.#probe().catch(() => false)) this.#state = "ready for a trial";
      else this.#probeAfter(PROBE_EVERY_MS);
    }, ms).unref();
  }
}
