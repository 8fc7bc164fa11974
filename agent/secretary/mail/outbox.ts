import { DAY, dayOf } from "../calendar/clock.ts";
import type { Store } from "../store.ts";
import type { MailAccess } from "./account.ts";
import { digest, isAddress, type Letter } from "./letter.ts";
import { failureOf, send } from "./send.ts";

/** Each has its own queue and daily allowance, so that visitors cannot crowd an alert out. */
type Lane = "urgent" | "owner" | "visitor";

interface Row {
  id: string;
  lane: Lane;
  letter: string;
  attempts: number;
}

export const DAILY_URGENT_MAILS = 5;
export const MAX_WAITING = { urgent: 20, owner: 500, visitor: 500 };
const MAX_LETTER_CHARACTERS = 100_000;
const LONGEST_PAUSE_MS = 15 * 60_000;

const today = (): string => dayOf(Date.now());
const pauseAfter = (failures: number): number => Math.min(1000 * 2 ** (failures - 1), LONGEST_PAUSE_MS);

/** Keeps each letter until a server has taken it. A crash at that moment sends it again, under the same Message-ID. */
export class Outbox {
  #store: Store;
  #access: MailAccess;
  #allowance: Record<Lane, number>;
  #onTrouble: (details: string) => void;
  #timer: NodeJS.Timeout | undefined;
  #sending = false;
  #closed = false;
  #failuresInARow = 0;
  #reportedFull = false;

  constructor(store: Store, access: MailAccess, dailyOwnerMails: number, onTrouble: (details: string) => void) {
    this.#store = store;
    this.#access = access;
    this.#allowance = { urgent: DAILY_URGENT_MAILS, owner: dailyOwnerMails, visitor: Infinity };
    this.#onTrouble = onTrouble;
    this.#wakeIn(0);
  }

  get waiting(): number {
    return this.#store.prepare("SELECT count(*) AS n FROM outbox WHERE letter IS NOT NULL").get().n;
  }

  /** False means that the queue is full and the letter was not taken. Sending starts after the caller's transaction. */
  post(letter: Letter): boolean {
    const { to, token } = letter;
    const json = JSON.stringify(letter);
    if (json.length > MAX_LETTER_CHARACTERS) throw new Error(`A letter is over ${MAX_LETTER_CHARACTERS} characters.`);
    if (to !== "owner" && !isAddress(to.email)) throw new Error("A letter's recipient must be one email address.");
    if (token !== undefined && (to !== "owner" || !/^[\da-f]{32}$/.test(token))) {
      throw new Error("A token is 32 hex digits, and goes only to the owner.");
    }
    const id = digest(letter.key);
    if (this.#store.prepare("SELECT 1 FROM outbox WHERE id = ?").get(id)) return true;
    const ownersLane = letter.urgent ? "urgent" : "owner";
    const lane = to === "owner" ? ownersLane : "visitor";
    if (!this.#hasRoom(lane)) return false;
    this.#store
      .prepare("INSERT INTO outbox (id, day, lane, visitor, letter) VALUES (?, ?, ?, ?, ?)")
      .run(id, today(), lane, letter.visitor ?? null, json);
    if (this.#failuresInARow === 0) this.#wakeIn(0);
    return true;
  }

  /** The rows stay, empty, so that erasure neither resets the daily cap nor lets a key be sent twice. */
  forget(visitor: string): void {
    this.#store.prepare("UPDATE outbox SET letter = NULL, visitor = NULL WHERE visitor = ?").run(visitor);
  }

  /** Takes back the waiting letters whose keys start so. They can then be posted again. */
  withdraw(keyStart: string): void {
    this.#store.prepare("DELETE FROM outbox WHERE instr(letter ->> 'key', ?) = 1").run(keyStart);
  }

  /** Unsent letters go too: they hold visitors' words, which are kept only so long. */
  expire(beforeDay: string): void {
    const before = this.waiting;
    this.#store.prepare("DELETE FROM outbox WHERE coalesce(sent_day, day) < ?").run(beforeDay);
    const unsent = before - this.waiting;
    if (unsent > 0) this.#onTrouble(`Letters from before ${beforeDay} expired unsent: ${unsent}.`);
  }

  /** Stops sending. What waits is left for the next Outbox on this store. */
  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #hasRoom(lane: Lane): boolean {
    const { n } = this.#store
      .prepare("SELECT count(*) AS n FROM outbox WHERE letter IS NOT NULL AND lane = ?")
      .get(lane);
    if (n < MAX_WAITING[lane]) return true;
    // Once, and later, because the caller may answer trouble by posting an alert.
    if (!this.#reportedFull) queueMicrotask(() => this.#onTrouble(`The outbox is full: ${n} ${lane} letters wait.`));
    this.#reportedFull = true;
    return false;
  }

  #wakeIn(ms: number): void {
    if (this.#sending || this.#closed) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#work(), ms).unref();
  }

  async #work(): Promise<void> {
    let pause = 0;
    this.#sending = true;
    try {
      const next = this.#next();
      const untilTomorrow = DAY - (Date.now() % DAY);
      pause = Math.min(untilTomorrow, (next?.due_ms ?? Infinity) - Date.now());
      if (next && pause <= 0) await this.#deliver(next);
      else this.#failuresInARow = 0;
    } catch (error) {
      pause = pauseAfter(++this.#failuresInARow);
      if (this.#failuresInARow === 1) this.#onTrouble(`Mail cannot be sent, and waits: ${(error as Error).message}`);
    } finally {
      this.#sending = false;
      this.#wakeIn(Math.max(0, pause));
    }
  }

  #next(): (Row & { due_ms: number }) | undefined {
    const sent = this.#store.prepare("SELECT count(*) AS n FROM outbox WHERE sent_day = ? AND lane = ?");
    const open = Object.entries(this.#allowance).filter(([lane, most]) => sent.get(today(), lane).n < most);
    return this.#store
      .prepare(
        `SELECT id, lane, letter, attempts, due_ms FROM outbox
         WHERE letter IS NOT NULL AND lane IN (SELECT value FROM json_each(?))
         ORDER BY due_ms, lane != 'urgent', rowid LIMIT 1`,
      )
      .get(JSON.stringify(open.map(([lane]) => lane)));
  }

  async #deliver({ id, lane, letter, attempts }: Row): Promise<void> {
    const failure = await send(JSON.parse(letter), this.#access).then(() => undefined, failureOf);
    if (failure?.kind === "down") throw new Error(failure.reason);
    this.#failuresInARow = 0;
    if (!failure) {
      this.#store.prepare("UPDATE outbox SET letter = NULL, sent_day = ? WHERE id = ?").run(today(), id);
      this.#reportedFull = false;
    } else if (failure.kind === "refused" && lane === "visitor") {
      this.#store.prepare("UPDATE outbox SET letter = NULL WHERE id = ?").run(id);
      this.#onTrouble(`A letter to a visitor was refused for good: ${failure.reason}`);
    } else {
      // A refusal of the owner's address is a setting to correct, so those letters are kept too.
      this.#store
        .prepare("UPDATE outbox SET attempts = attempts + 1, due_ms = ? WHERE id = ?")
        .run(Date.now() + pauseAfter(attempts + 1), id);
      // An alert about an alert would never end.
      if (attempts > 0 || lane === "urgent") return;
      this.#onTrouble(`A letter to the ${lane} was not accepted, and waits: ${failure.reason}`);
    }
  }
}
