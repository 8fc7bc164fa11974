import { randomBytes } from "node:crypto";
import { DAY } from "../calendar/clock.ts";
import type { Span } from "../calendar/span.ts";
import type { Store } from "../store.ts";

/** A call that a visitor asked for, or a message that they left. */
export interface Request {
  id: number;
  requestId: string;
  state: "held" | "approved" | "declined" | "expired" | "message";
  createdAt: number;
  visitor: string;
  name: string;
  email: string;
  /** A call's topic, or the message. */
  text: string;
  /** In the mail to the owner, and nowhere else. Whoever has it can answer the request. */
  token: string;
  call?: { slot: Span; zone: string; heldUntil: number } | undefined;
}

export type Booking = Request & { call: NonNullable<Request["call"]> };

const MOST = { holds: { visitor: 2, all: 20 }, messagesADay: { visitor: 3, all: 40 } };

/** The table of requests. */
export class Register {
  #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  all(): Request[] {
    return this.#where("1");
  }

  held(): Booking[] {
    return this.#where("state = 'held'") as Booking[];
  }

  /** A reply may also come too late, and the owner should then hear that it did nothing. */
  awaitsReplies(now: number): boolean {
    return this.#where("state = 'held' OR held_until_ms > ?", now - 3 * DAY).length > 0;
  }

  find(column: "id" | "request_id" | "token", value: string | number): Request | undefined {
    return this.#where(`${column} = ?`, value)[0];
  }

  /** The calls that take up time, and count toward their day's limit. */
  calls(now: number): Span[] {
    const calls = this.#where("state IN ('held', 'approved') AND end_ms > ?", now - 2 * DAY) as Booking[];
    return calls.map(({ call }) => call.slot);
  }

  /** Why there is no room for another, if there is none. */
  excess(
    kind: "booking" | "contact",
    { visitor, email }: Pick<Request, "visitor" | "email">,
    now: number,
  ): "visitor_has_too_many" | "too_many" | undefined {
    const open = kind === "booking" ? this.held() : this.#where("state = 'message' AND created_ms > ?", now - DAY);
    const most = kind === "booking" ? MOST.holds : MOST.messagesADay;
    const theirs = open.filter(
      (other) => other.visitor === visitor || other.email.toLowerCase() === email.toLowerCase(),
    );
    if (theirs.length >= most.visitor) return "visitor_has_too_many";
    return open.length >= most.all ? "too_many" : undefined;
  }

  add({ requestId, createdAt, visitor, name, email, text, call }: Omit<Request, "id" | "state" | "token">): Request {
    const { lastInsertRowid } = this.#store
      .prepare(
        `INSERT INTO requests (request_id, state, created_ms, visitor, name, email, text, token, start_ms, end_ms, zone, held_until_ms)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      )
      .run(
        ...[
          requestId,
          call ? "held" : "message",
          createdAt,
          visitor,
          name,
          email,
          text,
          randomBytes(16).toString("hex"),
        ],
        ...(call ? [call.slot.start, call.slot.end, call.zone, call.heldUntil] : [null, null, null, null]),
      );
    return this.find("id", Number(lastInsertRowid)) as Request;
  }

  /** False if it is held no longer. */
  close(id: number, state: "approved" | "declined" | "expired"): boolean {
    return (
      this.#store.prepare("UPDATE requests SET state = ? WHERE id = ? AND state = 'held'").run(state, id).changes > 0
    );
  }

  #where(condition: string, ...values: (string | number)[]): Request[] {
    return this.#store
      .prepare(`SELECT * FROM requests WHERE ${condition} ORDER BY id`)
      .all(...values)
      .map(({ request_id, created_ms, start_ms, end_ms, zone, held_until_ms, ...row }) => ({
        ...row,
        requestId: request_id,
        createdAt: created_ms,
        call:
          start_ms === null ? undefined : { slot: { start: start_ms, end: end_ms }, zone, heldUntil: held_until_ms },
      }));
  }
}
