import { randomBytes, randomUUID } from "node:crypto";
import type { Outcome } from "../../protocol/hand-off.ts";
import type { Span } from "../../runtime/clock.ts";
import { DAY } from "../../runtime/time.ts";
import type { Store } from "../store/store.ts";

/**
 * A call that a visitor asked for, or a message that they left. Its values never change, so that the owner answers only
 * what they were shown: a change is another row, with the same `requestId` but its own number and token.
 */
export interface Request {
  id: number;
  requestId: string;
  state: "held" | "approved" | "declined" | "expired" | "message" | "changed" | "cancelled";
  createdAt: number;
  visitor: string;
  name: string;
  email: string;
  /** A call's topic, or the message. */
  text: string;
  /** The id of the conversation in which it was made, and the label of the link that led there. Either may be empty. */
  conversation: string;
  label: string;
  /** In the mail to the owner, and nowhere else. Whoever has it can answer the request. */
  token: string;
  /** The visitor's token. It is mailed, and works, only once the call is approved. */
  link: string;
  call?: { slot: Span; zone: string; heldUntil: number; uid: string; sequence: number } | undefined;
}

export type Booking = Request & { call: NonNullable<Request["call"]> };
export type Values = Pick<Request, "requestId" | "visitor" | "name" | "email" | "text">;
export type Ended = Extract<Outcome, { type: "cancelled" }>["was"];

const MOST = { holds: { visitor: 2, all: 20 }, messagesADay: { visitor: 3, all: 40, withFirstOnes: 200 } };
/** A cancellation that ended nothing costs the edge nothing, and matters only while a booking is in flight. */
const MOST_EMPTY_CANCELLATIONS = 1000;

const newToken = (): string => randomBytes(16).toString("hex");

/** The owner can still answer it. */
export function isOpen(request: Request): request is Booking {
  return request.state === "held" || request.state === "expired";
}

/** The table of requests. */
export class Requests {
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
    const condition = "state = 'held' OR (state = 'expired' AND start_ms > ?) OR held_until_ms > ?";
    return this.#where(condition, now, now - 3 * DAY).length > 0;
  }

  find(column: "id" | "token" | "link", value: string | number): Request | undefined {
    return this.#where(`${column} = ?`, value).at(-1);
  }

  /** A request and each change of it, oldest first. */
  versions(requestId: string): Request[] {
    return this.#where("request_id = ?", requestId);
  }

  /** What waits for the owner, and so is replaced by a change. */
  waiting(requestId: string): Request[] {
    return this.versions(requestId).filter((request) => request.state === "message" || isOpen(request));
  }

  /** The approved call, until it starts. */
  booked(requestId: string, now: number): Booking | undefined {
    return (this.#where("request_id = ? AND state = 'approved' AND start_ms > ?", requestId, now) as Booking[]).at(-1);
  }

  /** The calls that take up time, and count toward their day's limit. */
  calls(now: number): Booking[] {
    return this.#where("state IN ('held', 'approved') AND end_ms > ?", now - 2 * DAY) as Booking[];
  }

  /**
   * Why there is no room for another, if there is none. Anyone can give any mail address, so only the cloak counts.
   * A message that was changed or cancelled has been mailed all the same, and still counts once.
   */
  excess(
    kind: "call" | "message",
    visitor: string,
    ownRequestId: string | undefined,
    now: number,
  ): "visitor_has_too_many" | "too_many" | undefined {
    const open = kind === "call" ? this.held() : this.#recentMessages(now);
    const most = kind === "call" ? MOST.holds : MOST.messagesADay;
    const others = open.filter(({ requestId }) => requestId !== ownRequestId);
    const count = (rows: Request[]): number => new Set(rows.map(({ requestId }) => requestId)).size;
    if (count(others.filter((other) => other.visitor === visitor)) >= most.visitor) return "visitor_has_too_many";
    // So a first message can also be corrected.
    const isFirst = kind === "message" && !others.some((other) => other.visitor === visitor);
    return count(others) >= (isFirst ? MOST.messagesADay.withFirstOnes : most.all) ? "too_many" : undefined;
  }

  /** Whether it would be a new request, and their only message of the last day. */
  isFirstMessage(visitor: string, requestId: string | undefined, now: number): boolean {
    const isNew = this.versions(requestId ?? "").length === 0;
    return isNew && !this.#recentMessages(now).some((message) => message.visitor === visitor);
  }

  /** Not those that a wrong clock has dated far ahead. */
  #recentMessages(now: number): Request[] {
    return this.#where("start_ms IS NULL AND created_ms > ? AND created_ms < ?", now - DAY, now + DAY);
  }

  /** A change keeps the label. That of an approved call keeps its event, and its link unless that went to another address. */
  add(
    values: Values & Partial<Pick<Request, "conversation" | "label">>,
    now: number,
    call?: Omit<Booking["call"], "uid" | "sequence">,
  ): Request {
    const { requestId, visitor, name, email, text, conversation = "" } = values;
    const label = this.versions(requestId).at(-1)?.label || (values.label ?? "");
    const booked = call && this.booked(requestId, now);
    const link = booked && sameAddress(booked.email, email) ? booked.link : newToken();
    const event = booked ? [booked.call.uid, booked.call.sequence + 1] : [`${randomUUID()}@doorman`, 0];
    const { lastInsertRowid } = this.#store
      .prepare(
        `INSERT INTO requests (request_id, state, created_ms, visitor, name, email, text, token, link, conversation, label,
           start_ms, end_ms, zone, held_until_ms, uid, sequence)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      )
      .run(
        ...[
          requestId,
          call ? "held" : "message",
          now,
          visitor,
          name,
          email,
          text,
          newToken(),
          link,
          conversation,
          label,
        ],
        ...(call ? [call.slot.start, call.slot.end, call.zone, call.heldUntil, ...event] : Array(6).fill(null)),
      );
    return this.find("id", Number(lastInsertRowid)) as Request;
  }

  set({ id }: Request, state: Request["state"]): void {
    if (!this.#store.prepare("UPDATE requests SET state = ? WHERE id = ?").run(state, id).changes)
      throw new Error(`Request ${id} was erased meanwhile.`);
  }

  /** False if the owner has been reminded of it before. */
  noteReminder({ id }: Request): boolean {
    return this.#store.prepare("UPDATE requests SET reminded = 1 WHERE id = ? AND NOT reminded").run(id).changes > 0;
  }

  /** What the visitor's cancellation ended, if there was one. */
  cancellation(requestId: string): Ended | undefined {
    return this.#store.prepare("SELECT was FROM cancellations WHERE request_id = ?").get(requestId)?.was;
  }

  noteCancellation(requestId: string, was: Ended, now: number): void {
    this.#store.prepare("INSERT OR REPLACE INTO cancellations VALUES (?, ?, ?)").run(requestId, was, now);
    this.#store
      .prepare(
        `DELETE FROM cancellations WHERE rowid IN
           (SELECT rowid FROM cancellations WHERE was = 'nothing' ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
      )
      .run(MOST_EMPTY_CANCELLATIONS);
  }

  #where(condition: string, ...values: (string | number)[]): Request[] {
    return this.#store
      .prepare(`SELECT * FROM requests WHERE ${condition} ORDER BY id`)
      .all(...values)
      .map(({ request_id, created_ms, start_ms, end_ms, zone, held_until_ms, uid, sequence, reminded: _, ...row }) => ({
        ...row,
        requestId: request_id,
        createdAt: created_ms,
        call:
          start_ms === null
            ? undefined
            : { slot: { start: start_ms, end: end_ms }, zone, heldUntil: held_until_ms, uid, sequence },
      }));
  }
}

export function sameAddress(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}
