import { explain } from "../../contract/log.ts";
import { invitation } from "../calendar/invitation.ts";
import type { Letter } from "../mail/letter.ts";
import type { Reply } from "../mail/reply.ts";
import { transaction } from "../store.ts";
import { declineLetter, eventFor, invitationLetter, ownersInvitationLetter, resultLetter } from "./letters.ts";
import type { RequestParts } from "./parts.ts";
import type { Booking } from "./register.ts";

export interface Result {
  done: boolean;
  /** For the owner alone. */
  message: string;
}

const UNCLEAR = 'I could not tell what you meant, so I did nothing. Reply with only "approve" or "decline".';

/** Ends a hold: by the owner's answer, or by its time running out. Only here is a visitor ever mailed. */
export class Decisions {
  #parts: RequestParts;
  #last: Promise<unknown> = Promise.resolve();

  constructor(parts: RequestParts) {
    this.#parts = parts;
  }

  decide(id: number, verdict: "approve" | "decline"): Promise<Result> {
    return this.#inTurn(async () => {
      const request = this.#parts.register.find("id", id);
      if (!request?.call) return { done: false, message: `There is no request ${id} for a call.` };
      if (request.state !== "held")
        return { done: false, message: `Request ${id} is already ${request.state}, so I did nothing.` };
      return verdict === "approve" ? this.#approve(request as Booking) : this.#decline(request as Booking);
    });
  }

  async takeReply({ token, verdict, id: replyId }: Reply): Promise<void> {
    const request = this.#parts.register.find("token", token);
    // A second "yes", or a "thanks", needs no answer.
    if (!request || request.state === `${verdict}d` || (verdict === "unclear" && request.state !== "held")) return;
    const { done, message } =
      verdict === "unclear" ? { done: false, message: UNCLEAR } : await this.decide(request.id, verdict);
    if (!done) this.#parts.outbox?.post(resultLetter(request, replyId, message));
  }

  expire(now: number): Promise<void> {
    return this.#inTurn(async () => {
      for (const booking of this.#parts.register.held())
        if (booking.call.heldUntil <= now) this.#close(booking, "expired", []);
    });
  }

  /** An approval waits for the calendar, and nothing else may end the hold meanwhile. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  async #approve(booking: Booking): Promise<Result> {
    const { calendars, owner, outbox, raise } = this.#parts;
    const event = eventFor(booking, owner, Date.now());
    const notDone = (reason: string): Result => ({
      done: false,
      message: `Request ${booking.id} is still only held. ${reason}`,
    });
    if (event.slot.start <= event.now) return notDone("Its time has passed.");
    try {
      // After a crash between writing the event and noting that, the event is our own.
      const busy = await calendars.busy(event.slot, { fresh: true, ignoreUid: event.uid });
      if (busy.length > 0)
        return notDone("Your calendar is no longer free then. Free the time and approve again, or decline.");
    } catch (error) {
      raise("calendar_unreadable", explain(error));
      return notDone(`${explain(error)} Approve again once that is put right.`);
    }

    const written =
      calendars.canWrite &&
      (await calendars.write(event.uid, await invitation(event, undefined)).then(
        () => true,
        (error) => void raise("calendar_unwritable", explain(error), event.uid),
      ));
    const letters: Letter[] = [];
    if (outbox) letters.push(invitationLetter(booking, await invitation(event, "REQUEST"), owner));
    if (outbox && !written && owner.email) {
      // A calendar ignores an invitation from its own owner, so in this copy the roles are swapped.
      const copy = {
        ...event,
        uid: `copy-${event.uid}`,
        organizer: event.attendee,
        attendee: { name: owner.name, email: owner.email },
      };
      letters.push(ownersInvitationLetter(booking, await invitation(copy, "REQUEST"), owner));
    }
    this.#close(booking, "approved", letters);
    const calendar = written
      ? "It is in your calendar."
      : outbox
        ? "An invitation is on its way to you."
        : "Add it to your calendar.";
    return { done: true, message: `Request ${booking.id} is approved. ${calendar} ${this.#whoTells(booking)}` };
  }

  #decline(booking: Booking): Result {
    this.#close(booking, "declined", [declineLetter(booking, this.#parts.owner)]);
    return { done: true, message: `Request ${booking.id} is declined. ${this.#whoTells(booking)}` };
  }

  #whoTells({ email }: Booking): string {
    return this.#parts.outbox ? `I am mailing ${email}.` : `No mail is set up, so please tell ${email} yourself.`;
  }

  #close({ id }: Booking, state: "approved" | "declined" | "expired", letters: Letter[]): void {
    const { store, register, outbox, report } = this.#parts;
    transaction(store, () => {
      if (!register.close(id, state)) throw new Error(`Request ${id} was erased meanwhile.`);
      if (letters.some((letter) => outbox?.post(letter) === false)) throw new Error("The outbox is full.");
    });
    report(`Request ${id} is ${state}.`);
  }
}
