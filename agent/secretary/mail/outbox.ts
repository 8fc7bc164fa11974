import { printable } from "../../runtime/text.ts";
import { DAY, dayOf, MINUTE, SECOND } from "../../runtime/time.ts";
import { type Store, transaction } from "../store/store.ts";
import { combined, digest, type Email, isAddress, type MailAccess } from "./email.ts";
import { notify } from "./notify.ts";
import { failureOf, send } from "./send.ts";

/**
 * Each has its own queue and daily limit, so that messages crowd out neither an alert nor a call. Of those that are due,
 * the first here goes first. Only an answer of the owner's leads to a mail among invitations and visitors, so those have none.
 */
export const MAX_WAITING = { urgent: 20, call: 500, invitation: 500, visitor: 500, owner: 500 };
type Lane = keyof typeof MAX_WAITING;

interface Row {
  id: string;
  letter: string;
  attempts: number;
  due_ms: number;
}

/** What goes as one mail. */
interface Batch {
  lane: Lane;
  rows: [Row, ...Row[]];
  dueAt: number;
}

export const DAILY_URGENT_MAILS = 5;
const MAX_EMAIL_CHARACTERS = 100_000;
const LONGEST_PAUSE_MS = 15 * MINUTE;
/** Past a lane's limit, the pause before each combined mail doubles. That bounds a day's mails. */
export const COMBINING = { firstMs: 15 * SECOND, longestMs: 30 * MINUTE, most: 100 };

const today = (): string => dayOf(Date.now());
const pauseAfter = (failures: number): number => Math.min(1000 * 2 ** (failures - 1), LONGEST_PAUSE_MS);

function laneOf({ to, lane, invitation }: Email): Lane {
  if (to !== "owner") return "visitor";
  return invitation ? "invitation" : (lane ?? "owner");
}

/** Gives the email to each outbox that carries its kind. False if there are some, and all are full. */
export function postToAll(outboxes: Outbox[], email: Email): boolean {
  const taken = outboxes.filter(({ channel }) => channel === "mail" || email.notice).map((box) => box.post(email));
  return taken.length === 0 || taken.includes(true);
}

/**
 * Keeps each email until a server has taken it. A crash at that moment sends it again, under the same Message-ID.
 * There is one for mail and one for notifyUrl, so that neither waits for the other. Erasing through one reaches both.
 */
export class Outbox {
  readonly channel: "mail" | "notifyUrl";
  #store: Store;
  #access: MailAccess | { notifyUrl: string };
  #allowance: Record<Lane, number>;
  #onTrouble: (details: string) => void;
  #timer: NodeJS.Timeout | undefined;
  #sending = false;
  #closed = false;
  #failuresInARow = 0;
  #reportedFull = false;

  constructor(
    store: Store,
    access: MailAccess | { notifyUrl: string },
    dailyOwnerMails: number,
    onTrouble: (details: string) => void,
  ) {
    this.channel = "notifyUrl" in access ? "notifyUrl" : "mail";
    this.#store = store;
    this.#access = access;
    this.#allowance = {
      urgent: DAILY_URGENT_MAILS,
      call: dailyOwnerMails,
      owner: dailyOwnerMails,
      invitation: Infinity,
      visitor: Infinity,
    };
    this.#onTrouble = onTrouble;
    this.#wakeIn(0);
  }

  get waiting(): number {
    return this.#store.prepare("SELECT count(*) AS n FROM outbox WHERE letter IS NOT NULL").get().n;
  }

  /** How many wait after a try that failed, not counting mail to a visitor whose own server puts it off. */
  get stuck(): number {
    return this.#store
      .prepare(
        `SELECT count(*) AS n FROM outbox
         WHERE channel = ? AND letter IS NOT NULL AND (? OR (attempts > 0 AND lane != 'visitor'))`,
      )
      .get(this.channel, this.#failuresInARow).n;
  }

  /** False means that the queue is full and the email was not taken. Sending starts after the caller's transaction. */
  post(email: Email): boolean {
    const { notice, ...letter } = email;
    const { key, to, subject, token } = letter;
    const json = JSON.stringify(this.channel === "mail" ? letter : { key, to, subject, text: notice });
    if (json.length > MAX_EMAIL_CHARACTERS) throw new Error(`An email is over ${MAX_EMAIL_CHARACTERS} characters.`);
    if (to !== "owner" && !isAddress(to.email)) throw new Error("An email's recipient must be one email address.");
    if (token !== undefined && (to !== "owner" || !/^[\da-f]{32}$/.test(token))) {
      throw new Error("A token is 32 hex digits, and goes only to the owner.");
    }
    const id = digest(this.channel === "mail" ? key : `notice ${key}`);
    if (this.#store.prepare("SELECT 1 FROM outbox WHERE id = ?").get(id)) return true;
    const lane = laneOf(email);
    if (!this.#hasRoom(lane)) return false;
    this.#store
      .prepare("INSERT INTO outbox (id, day, channel, lane, visitor, letter) VALUES (?, ?, ?, ?, ?, ?)")
      .run(id, today(), this.channel, lane, email.visitor ?? null, json);
    if (this.#failuresInARow === 0) this.#wakeIn(0);
    return true;
  }

  /** The rows stay, empty, so that erasure neither resets the daily cap nor lets a key be sent twice. */
  forget(visitor: string, keyStart = ""): void {
    this.#store
      .prepare(
        "UPDATE outbox SET letter = NULL, visitor = NULL WHERE visitor = ? AND instr(coalesce(letter ->> 'key', ''), ?) = 1",
      )
      .run(visitor, keyStart);
  }

  /** Takes back the waiting mails whose keys start so. They can then be posted again. */
  withdraw(keyStart: string): void {
    this.#store.prepare("DELETE FROM outbox WHERE instr(letter ->> 'key', ?) = 1").run(keyStart);
  }

  /** Unsent mails go too: they hold visitors' words, which are kept only so long. */
  expire(beforeDay: string): void {
    const before = this.waiting;
    this.#store.prepare("DELETE FROM outbox WHERE coalesce(sent_day, day) < ?").run(beforeDay);
    const unsent = before - this.waiting;
    if (unsent > 0) this.#onTrouble(`Mails from before ${beforeDay} expired unsent: ${unsent}.`);
  }

  /** Stops sending. What waits is left for the next Outbox on this store. */
  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #hasRoom(lane: Lane): boolean {
    const { n } = this.#store
      .prepare("SELECT count(*) AS n FROM outbox WHERE letter IS NOT NULL AND channel = ? AND lane = ?")
      .get(this.channel, lane);
    if (n < MAX_WAITING[lane]) return true;
    // Once, and later, because the caller may answer trouble by posting an alert.
    if (!this.#reportedFull) queueMicrotask(() => this.#onTrouble(`The outbox is full: ${n} ${lane} mails wait.`));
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
      pause = Math.min(untilTomorrow, (next?.dueAt ?? Infinity) - Date.now());
      if (next && pause <= 0) await this.#deliver(next);
      else this.#failuresInARow = 0;
    } catch (error) {
      pause = pauseAfter(++this.#failuresInARow);
      if (this.#failuresInARow === 1)
        this.#onTrouble(`Nothing can be sent by ${this.channel}, so it waits: ${(error as Error).message}`);
    } finally {
      this.#sending = false;
      this.#wakeIn(Math.max(0, pause));
    }
  }

  #next(): Batch | undefined {
    const now = Date.now();
    const sent = this.#store.prepare(
      "SELECT count(*) AS n, max(due_ms) AS last FROM outbox WHERE sent_day = ? AND channel = ? AND lane = ?",
    );
    const waiting = this.#store.prepare(
      `SELECT id, letter, attempts, due_ms FROM outbox
       WHERE letter IS NOT NULL AND channel = ? AND lane = ? ORDER BY due_ms, rowid LIMIT ?`,
    );
    const batches = (Object.keys(MAX_WAITING) as Lane[]).flatMap((lane): Batch[] => {
      const { n, last } = sent.get(today(), this.channel, lane);
      const over = n - this.#allowance[lane];
      const rested = over < 0 ? 0 : last + Math.min(COMBINING.firstMs * 2 ** over, COMBINING.longestMs);
      const [first, ...more]: Row[] = waiting.all(this.channel, lane, over < 0 ? 1 : COMBINING.most);
      // A pause that is longer than any of ours was reckoned by a clock that has been set back since.
      const pauses = [first?.due_ms ?? 0, rested].filter((time) => time <= now + COMBINING.longestMs);
      return first ? [{ lane, rows: [first, ...more], dueAt: Math.max(now, ...pauses) }] : [];
    });
    return batches.sort((a, b) => a.dueAt - b.dueAt)[0];
  }

  #send(emails: Email[]): Promise<void> {
    const access = this.#access;
    const only = emails.length === 1 ? emails[0] : undefined;
    if (!("notifyUrl" in access)) return send(only ?? combined(emails, access), access);
    if (only) return notify(access.notifyUrl, only.subject, only.text);
    const where = "See them with doorman bookings or doorman audit. To approve a call: doorman bookings approve NUMBER";
    const subjects = emails.map(({ subject }) => `| ${printable(subject)}`);
    return notify(access.notifyUrl, `Doorman: ${emails.length} notices in one`, [where, ...subjects].join("\n"));
  }

  async #deliver({ lane, rows }: Batch): Promise<void> {
    const [{ id, attempts }] = rows;
    const failure = await this.#send(rows.map(({ letter }) => JSON.parse(letter))).then(() => undefined, failureOf);
    if (failure?.kind === "down") throw new Error(failure.reason);
    this.#failuresInARow = 0;
    if (!failure) {
      // A row that was sent keeps the time in due_ms. Those that went along with it count in no lane.
      const done = this.#store.prepare(
        "UPDATE outbox SET letter = NULL, sent_day = ?, due_ms = ?, lane = ? WHERE id = ?",
      );
      transaction(this.#store, () => {
        for (const row of rows) done.run(today(), Date.now(), row.id === id ? lane : "combined", row.id);
      });
      this.#reportedFull = false;
    } else if (failure.kind === "refused" && lane === "visitor") {
      this.#store.prepare("UPDATE outbox SET letter = NULL WHERE id = ?").run(id);
      this.#onTrouble(`An email to a visitor was refused for good: ${failure.reason}`);
    } else {
      // A refusal of the owner's address is a setting to correct, so those mails are kept too.
      const putOff = this.#store.prepare("UPDATE outbox SET attempts = attempts + 1, due_ms = ? WHERE id = ?");
      for (const row of rows) putOff.run(Date.now() + pauseAfter(attempts + 1), row.id);
      // An alert about an alert would never end.
      if (attempts > 0 || lane === "urgent") return;
      const whom = lane === "visitor" ? "a visitor" : "you";
      this.#onTrouble(`Something for ${whom} was not accepted, and waits: ${failure.reason}`);
    }
  }
}
