/** What one calendar may cost, and the download and the count of work that hold it to that. */
import { createReadStream } from "node:fs";
import { setImmediate } from "node:timers/promises";

const MAX_MEGABYTES = 20;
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

async function boundedText(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string> {
  const kept: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_MEGABYTES * 1e6) throw new CalendarError(`it is larger than the limit of ${MAX_MEGABYTES} MB`);
    kept.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(kept));
}

export function bodyOf(response: Response): Promise<string> {
  return boundedText(response.body ?? []);
}

export function refusal(status: number): CalendarError {
  const advice = [401, 403, 404].includes(status) ? "; check the address, and the user name and password if any" : "";
  return new CalendarError(`the server answered ${status}${advice}`);
}

/** fetch drops the login when it follows a redirect to another origin, so this refusal says nothing of the password. */
export function lostLogin(asked: URL, response: Response): boolean {
  return response.status === 401 && response.redirected && new URL(response.url).origin !== asked.origin;
}

export async function download(url: URL, init: RequestInit): Promise<string> {
  if (url.protocol === "file:") return boundedText(createReadStream(url));
  const response = await fetch(url, init);
  if (response.ok) return bodyOf(response);
  await response.body?.cancel();
  if (init.headers && lostLogin(url, response))
    throw new CalendarError(
      "it redirects to another server, which is not sent the password; give that server's address",
    );
  throw refusal(response.status);
}
