import { overlaps } from "../../runtime/clock.ts";
import { explain } from "../../runtime/program.ts";
import { HOUR } from "../../runtime/time.ts";
import type { Calendars } from "../calendar/calendars.ts";
import { invitation } from "../calendar/invitation.ts";
import type { Email } from "../mail/email.ts";
import type { Reply } from "../mail/reply.ts";
import type { Raise } from "../owner/alerts.ts";
import { type Store, transaction } from "../store/store.ts";
import {
  cancellationEmails,
  confirmationEmails,
  declineEmail,
  eventFor,
  lapseEmail,
  type Owner,
  reminderEmail,
  resultEmail,
  withdrawnEmail,
} from "./emails.ts";
import { type Booking, type Ended, isOpen, type Request, type Requests } from "./requests.ts";

export interface DecisionParts {
  store: Store;
  requests: Requests;
  calendars: Calendars;
  owner: Owner;
  /** False if there is no room for it. */
  post(email: Email): boolean;
  raise: Raise;
  /** Says a line in #backoffice, which the edge reads: never a name, a title or anything from a mail. */
  report(line: string): void;
}

export interface Result {
  done: boolean;
  /** For the owner alone. */
  message: string;
}

const UNCLEAR = 'I could not tell what you meant, so I did nothing. Reply with only "approve" or "decline".';
/** The reminder comes with a quarter of the hold left, but no earlier than this before its end. */
const REMIND_MS = 12 * HOUR;

const notDone = (message: string): Result => ({ done: false, message });

/** Ends a request: by the owner's answer, by a cancellation, or by its time running out. Only this mails a visitor. */
export class Decisions {
  #parts: DecisionParts;
  #last: Promise<unknown> = Promise.resolve();

  constructor(parts: DecisionParts) {
    this.#parts = parts;
  }

  /** An approval or a cancellation waits for the calendar, and nothing else may change a request meanwhile. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  decide(id: number, verdict: "approve" | "decline" | "cancel"): Promise<Result> {
    return this.inTurn(() => {
      const request = this.#parts.requests.find("id", id);
      if (!request?.call) return notDone(`There is no request ${id} for a call.`);
      if (request.state === "approved" && verdict === "cancel") return this.#cancelForOwner(request as Booking);
      if (!isOpen(request)) return notDone(this.#closed(request));
      if (verdict === "cancel") return notDone(`Request ${id} is not approved. Run: doorman bookings decline ${id}`);
      return verdict === "approve" ? this.#approve(request) : this.#decline(request);
    });
  }

  async takeReply({ token, verdict, id: replyId }: Reply): Promise<void> {
    const request = this.#parts.requests.find("token", token);
    // A second "yes", or a "thanks", needs no answer.
    if (!request || request.state === `${verdict}d` || (verdict === "unclear" && !isOpen(request))) return;
    const { done, message } = verdict === "unclear" ? notDone(UNCLEAR) : await this.decide(request.id, verdict);
    if (!done) this.#parts.post(resultEmail(request, replyId, message));
  }

  /** Reminds the owner of holds that are about to lapse, and ends those that have. */
  expire(now: number): Promise<void> {
    const { store, requests, owner, post, report } = this.#parts;
    return this.inTurn(() => {
      for (const booking of requests.held()) {
        const { heldUntil } = booking.call;
        const booked = requests.booked(booking.requestId, now);
        if (heldUntil <= now) {
          this.#close([booking], "expired", () => post(lapseEmail(booking, booked, owner, now)));
        } else if (heldUntil - now <= Math.min(REMIND_MS, (heldUntil - booking.createdAt) / 4)) {
          const isFirst = transaction(store, () => {
            if (!requests.noteReminder(booking)) return false;
            post(reminderEmail(booking, booked, owner));
            return true;
          });
          if (isFirst) report(`Request ${booking.id} lapses soon. See it with: doorman bookings`);
        }
      }
    });
  }

  /** Ends all that stands or waits under the request, whether or not the outbox has room. Call it in turn. */
  async cancelForVisitor(requestId: string): Promise<Ended> {
    const { requests, post } = this.#parts;
    const [waiting, booked] = [requests.waiting(requestId), requests.booked(requestId, Date.now())];
    const unanswered = waiting.some(isOpen) ? "held" : waiting.length > 0 ? "message" : "nothing";
    const was = booked ? "approved" : unanswered;
    const mails = booked ? (await this.#callOff(booked, "visitor")).mails : waiting.map((one) => withdrawnEmail(one));
    this.#close(booked ? [booked, ...waiting] : waiting, "cancelled", () => {
      requests.noteCancellation(requestId, was, Date.now());
      for (const email of mails) post(email);
    });
    return was;
  }

  #closed({ id, requestId, state }: Request): string {
    if (state === "changed") {
      const latest = this.#parts.requests.versions(requestId).findLast((other) => other.state !== "changed");
      return `Request ${id} was changed, so I did nothing.${latest ? ` See request ${latest.id}.` : ""}`;
    }
    const wayBack = state === "approved" ? ` To call it off, run: doorman bookings cancel ${id}` : "";
    return `Request ${id} is already ${state}, so I did nothing.${wayBack}`;
  }

  async #obstacle({ requestId, state, call: { slot, uid } }: Booking): Promise<string | undefined> {
    const { calendars, requests, raise } = this.#parts;
    if (slot.start <= Date.now()) return "Its time has passed.";
    const others = state === "expired" ? requests.calls(Date.now()) : [];
    const rival = others.find((other) => other.requestId !== requestId && overlaps(other.call.slot, slot));
    if (rival) return `Request ${rival.id} has taken that time.`;
    try {
      // The event is our own if the call is being moved, or after a crash between writing it and noting that.
      const busy = await calendars.busy(slot, { fresh: true, ignoreUid: uid });
      return busy[0] && "Your calendar is no longer free then. Free the time and approve again, or decline.";
    } catch (error) {
      raise("calendar_unreadable", explain(error));
      return `${explain(error)} Approve again once that is put right.`;
    }
  }

  async #approve(booking: Booking): Promise<Result> {
    const { requests, owner } = this.#parts;
    const { id, requestId, state, call } = booking;
    const obstacle = await this.#obstacle(booking);
    if (obstacle)
      return notDone(`Request ${id} ${state === "held" ? "is still only held" : "has lapsed"}. ${obstacle}`);
    const before = requests
      .versions(requestId)
      .find((other): other is Booking => other.state === "approved" && other.call?.uid === call.uid);
    const ics = await invitation(eventFor(booking, owner), undefined);
    const written = await this.#toCalendar(booking, (calendars) => calendars.write(call.uid, ics));
    const mails = await confirmationEmails(booking, before, written, owner);
    this.#close([booking], "approved", () => {
      if (before) requests.set(before, "changed");
      this.#postAll(mails);
    });
    const byHand = owner.email ? "An invitation is on its way to you." : "Add it to your calendar.";
    const what = `Request ${id} is approved${before ? `, in place of ${before.id}` : ""}.`;
    return {
      done: true,
      message: `${what} ${written ? "It is in your calendar." : byHand} ${this.#whoTells(booking)}`,
    };
  }

  #decline(booking: Booking): Result {
    const booked = this.#parts.requests.booked(booking.requestId, Date.now());
    this.#close([booking], "declined", () => this.#postAll([declineEmail(booking, booked, this.#parts.owner)]));
    const stands = booked ? ` Call ${booked.id} stands.` : "";
    return { done: true, message: `Request ${booking.id} is declined.${stands} ${this.#whoTells(booking)}` };
  }

  async #cancelForOwner(booking: Booking): Promise<Result> {
    const { id, requestId, call } = booking;
    if (call.slot.end <= Date.now()) return notDone(`Call ${id} is over, so I did nothing.`);
    const changes = this.#parts.requests.waiting(requestId).filter(isOpen);
    const { removed, mails } = await this.#callOff(booking, "owner");
    this.#close([booking, ...changes], "cancelled", () => this.#postAll(mails));
    const calendar = removed ? "It is out of your calendar." : "Take it out of your calendar.";
    const also = changes.map((change) => `, and so is its change, ${change.id}`).join("");
    return { done: true, message: `Request ${id} is cancelled${also}. ${calendar} ${this.#whoTells(booking)}` };
  }

  async #callOff(booking: Booking, by: "owner" | "visitor"): Promise<{ removed: boolean; mails: Email[] }> {
    const removed = await this.#toCalendar(booking, (calendars) => calendars.remove(booking.call.uid));
    return { removed, mails: await cancellationEmails(booking, by, removed, this.#parts.owner) };
  }

  /** False if no calendar takes bookings, or it failed. */
  async #toCalendar({ id, call }: Booking, change: (calendars: Calendars) => Promise<void>): Promise<boolean> {
    const { calendars, raise } = this.#parts;
    if (!calendars.canWrite) return false;
    try {
      await change(calendars);
      return true;
    } catch (error) {
      raise("calendar_unwritable", `It is request ${id}. ${explain(error)}`, `${call.uid} ${id}`);
      return false;
    }
  }

  #whoTells({ email }: Booking): string {
    return this.#parts.owner.email ? `I am mailing ${email}.` : `No mail is set up, so please tell ${email} yourself.`;
  }

  #postAll(mails: Email[]): void {
    if (!mails.every((email) => this.#parts.post(email))) throw new Error("The outbox is full.");
  }

  /** The new state and all that goes with it are stored together or not at all. */
  #close(closing: Request[], state: Request["state"], alongside: () => void): void {
    const { store, requests, report } = this.#parts;
    transaction(store, () => {
      for (const request of closing) requests.set(request, state);
      alongside();
    });
    for (const { id } of closing) report(`Request ${id} is ${state}.`);
  }
}
