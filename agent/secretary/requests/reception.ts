import type { HandOff, Outcome } from "../../contract/hand-off.ts";
import { explain, log } from "../../contract/log.ts";
import { HOUR } from "../calendar/clock.ts";
import { describeSlot, freeSlots, horizon } from "../calendar/slots.ts";
import type { Span } from "../calendar/span.ts";
import { HttpError } from "../http.ts";
import { transaction } from "../store.ts";
import { type Choosing, OFFERED } from "./chooser.ts";
import { messageLetter, requestLetter } from "./letters.ts";
import type { RequestParts } from "./parts.ts";
import type { Booking, Request } from "./register.ts";
import { knownZone, zoneIn } from "./visitors-zone.ts";
import { fitting, nextFew } from "./wish.ts";

type Of<Type> = Extract<HandOff, { type: Type }>;

const UNREADABLE: Outcome = { type: "failed", reason: "calendar" };
const MALFORMED: Outcome = { type: "refused", reason: "malformed" };

/** Does what the doorman's three requests ask. */
export class Reception {
  #parts: RequestParts;

  constructor(parts: RequestParts) {
    this.#parts = parts;
  }

  async take(handOff: HandOff): Promise<Outcome> {
    const repeated = handOff.type !== "availability" && this.#repeated(handOff);
    if (repeated) return repeated;
    const verdict = this.#parts.quota.claim(handOff.visitor, new Date());
    if (verdict !== "granted") return { type: "refused", reason: verdict };
    if (handOff.type === "contact") return this.#passOn(handOff);
    const busy = await this.#busy(handOff.type === "booking");
    if (!busy) return UNREADABLE;
    return handOff.type === "booking" ? this.#hold(handOff, busy) : this.#offer(handOff, busy);
  }

  async #busy(fresh: boolean): Promise<Span[] | undefined> {
    const { calendars, rules, raise } = this.#parts;
    return calendars
      .busy(horizon(rules, Date.now()), { fresh })
      .catch((error) => void raise("calendar_unreadable", explain(error)));
  }

  #free(busy: Span[]): Span[] {
    const { rules, register } = this.#parts;
    return freeSlots(rules, busy, register.calls(Date.now()), Date.now());
  }

  async #offer({ visitor, wish, after, ...handOff }: Of<"availability">, busy: Span[]): Promise<Outcome> {
    const theirs = zoneIn(wish) ?? knownZone(handOff.zone);
    const zone = theirs ?? this.#parts.rules.zone;
    const free = this.#free(busy);
    const later = after ? free.filter(({ start }) => start >= Date.parse(after)) : free;
    const choosing: Choosing = {
      visitor,
      wish,
      slots: later.length > 0 ? later : free,
      zone,
      isVisitorsZone: zone === theirs,
      now: Date.now(),
    };
    if (choosing.slots.length === 0) return { type: "slots", ...this.#offered([], zone, true) };
    const choice = await this.#parts.chooser.choose(choosing).catch((error) => {
      if (!(error instanceof HttpError)) log(`The model did not choose: ${explain(error)}`);
      return { slots: nextFew(fitting(choosing.slots, wish, zone, choosing.now), OFFERED, zone), zone };
    });
    const fits = choice.slots.length > 0;
    const slots = fits ? choice.slots : nextFew(choosing.slots, OFFERED, zone);
    return { type: "slots", ...this.#offered(slots, theirs ?? choice.zone ?? zone, fits && later.length > 0) };
  }

  #offered(spans: Span[], zone: string, fitsWish: boolean): Omit<Extract<Outcome, { type: "slots" }>, "type"> {
    const iso = (time: number): string => new Date(time).toISOString();
    const slots = spans.map((span) => ({
      start: iso(span.start),
      end: iso(span.end),
      label: describeSlot(span, zone),
    }));
    return { slots, zone, fitsWish, calendarRead: this.#parts.hasCalendar };
  }

  /** Nothing is awaited here, so no other request can come between the look at the slots and the hold. */
  #hold(handOff: Of<"booking">, busy: Span[]): Outcome {
    const { register, holdHours, owner } = this.#parts;
    const [zone, now] = [knownZone(handOff.zone), Date.now()];
    if (!zone) return MALFORMED;
    const earlier = this.#repeated(handOff) ?? this.#excess(handOff);
    if (earlier) return earlier;
    const free = this.#free(busy);
    const slot = free.find(({ start }) => start === Date.parse(handOff.start));
    if (!slot) return { type: "taken", ...this.#offered(nextFew(free, OFFERED, zone), zone, true) };
    const call = { slot, zone, heldUntil: Math.min(now + holdHours * HOUR, slot.start) };
    return this.#file(
      handOff,
      () => register.add({ ...handOff, text: handOff.topic, createdAt: now, call }),
      (request, talk) => requestLetter(request as Booking, talk, owner),
    );
  }

  #passOn(handOff: Of<"contact">): Outcome {
    const add = (): Request => this.#parts.register.add({ ...handOff, text: handOff.message, createdAt: Date.now() });
    return this.#excess(handOff) ?? this.#file(handOff, add, messageLetter);
  }

  /** The request and its letter are stored together or not at all. */
  #file({ conversations }: Of<"booking" | "contact">, add: () => Request, letter: typeof messageLetter): Outcome {
    const { store, records, outbox, report } = this.#parts;
    const request = transaction(store, () => {
      const added = add();
      if (outbox?.post(letter(added, records.talk(conversations))) === false) throw new Error("The outbox is full.");
      return added;
    });
    const what = request.call
      ? `a call at ${new Date(request.call.slot.start).toISOString().slice(0, 16)} UTC`
      : "a message";
    report(`Request ${request.id} is ${what}. See it with: doorman bookings`);
    return this.#receipt(request);
  }

  #receipt({ call, createdAt }: Request): Outcome {
    if (!call) return { type: "passed_on" };
    const hours = Math.max(1, Math.round((call.heldUntil - createdAt) / HOUR));
    return { type: "held", hours, mailed: this.#parts.outbox !== undefined };
  }

  #repeated({ requestId }: Of<"booking" | "contact">): Outcome | undefined {
    const earlier = this.#parts.register.find("request_id", requestId);
    return earlier && this.#receipt(earlier);
  }

  #excess(handOff: Of<"booking" | "contact">): Outcome | undefined {
    const reason = this.#parts.register.excess(handOff.type, handOff, Date.now());
    return reason && { type: "refused", reason };
  }
}
