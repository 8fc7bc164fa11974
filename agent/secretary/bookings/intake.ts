import type { Kind } from "../../protocol/form.ts";
import { type HandOff, MAX_SLOTS, MAX_WISH_CHARACTERS, type Outcome, type Slot } from "../../protocol/hand-off.ts";
import { knownZone, type Span } from "../../runtime/clock.ts";
import { explain, log } from "../../runtime/program.ts";
import { clip } from "../../runtime/text.ts";
import { HOUR } from "../../runtime/time.ts";
import { type CallRules, freeSlots, horizon, lastBookable } from "../calendar/slots.ts";
import { HttpError } from "../http.ts";
import type { Action, Quota } from "../store/quota.ts";
import type { Records } from "../store/records.ts";
import { transaction } from "../store/store.ts";
import type { Caller, Chooser } from "./chooser.ts";
import type { DecisionParts, Decisions } from "./decisions.ts";
import { messageEmail, requestEmail, withdrawnEmail } from "./emails.ts";
import type { Booking, Request, Values } from "./requests.ts";

interface Parts extends DecisionParts {
  decisions: Decisions;
  records: Records;
  quota: Quota;
  hasCalendar: boolean;
  /** Whether anything would tell the owner of a request. */
  isHeard: boolean;
  rules: CallRules;
  holdHours: number;
  /** Only if there are private notes. */
  chooser: Chooser | undefined;
}

/** A booking, a move or a message. */
interface Filing extends Values {
  conversations: string[];
  time?: { start: number; zone: string };
}

type Of<Type> = Extract<HandOff, { type: Type }>;
type Reason = Extract<Outcome, { type: "refused" }>["reason"];
type Offer = Omit<Extract<Outcome, { type: "slots" }>, "type">;

const refused = (reason: Reason): Outcome => ({ type: "refused", reason });
const iso = (time: number): string => new Date(time).toISOString();
const slotOf = ({ start, end }: Span): Slot => ({ start: iso(start), end: iso(end) });

function isSame({ name, email, text, call }: Request, { time, ...filing }: Filing): boolean {
  const sameWords = name === filing.name && email === filing.email && text === filing.text;
  return sameWords && call?.slot.start === time?.start && call?.zone === time?.zone;
}

/** Does what the doorman's hand-offs ask. */
export class Intake {
  #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async take(handOff: HandOff): Promise<Outcome> {
    if (handOff.type === "availability") return this.#availability(handOff);
    if (handOff.type === "cancel") return this.#cancel(handOff);
    if (handOff.type === "contact") return this.#file(() => ({ ...handOff, text: handOff.message }));
    const [start, zone] = [Date.parse(handOff.start), knownZone(handOff.zone)];
    if (!zone) return refused("malformed");
    if (handOff.type === "booking")
      return this.#file(() => ({ ...handOff, text: handOff.topic, time: { start, zone } }));
    return this.#file(() => {
      const booked = this.#linked(handOff.token);
      // The same time, seen from elsewhere, is no move.
      const time = { start, zone: booked?.call.slot.start === start ? booked.call.zone : zone };
      return booked && { ...booked, visitor: handOff.visitor, conversations: handOff.conversations, time };
    });
  }

  #linked(token: string): Booking | undefined {
    const { requests } = this.#parts;
    const booked = requests.booked(requests.find("link", token)?.requestId ?? "", Date.now());
    return booked?.link === token ? booked : undefined;
  }

  async #availability({ visitor, wish, zone, forMessage, request }: Of<"availability">): Promise<Outcome> {
    const { requests, isHeard } = this.#parts;
    const own = request && ("token" in request ? this.#linked(request.token) : request)?.requestId;
    if (request && !own) return refused("link_expired");
    if (!isHeard) return refused("unheard");
    const noCall = forMessage ? undefined : this.#obstacle("call", visitor, own);
    if (noCall === "visitor_has_too_many" || noCall === "visitor_limit") return refused(noCall);
    const offer =
      forMessage || noCall
        ? this.#offered(own, [], noCall && "too_many")
        : await this.#offer(own, await this.#busy(own, false), { visitor, wish, zone: knownZone(zone) });
    // Whoever has a call must get as far as cancelling it.
    const isMessage = forMessage || (offer.withheld && requests.versions(own ?? "").length === 0);
    const noMessage = isMessage && this.#obstacle("message", visitor, own);
    return noMessage ? refused(noMessage) : { type: "slots", ...offer };
  }

  #actionOf(kind: Kind, visitor: string, own: string | undefined): Action {
    const isFirst = kind === "message" && this.#parts.requests.isFirstMessage(visitor, own, Date.now());
    return isFirst ? "first message" : "hand-off";
  }

  /** Why it would not be taken, if it would not. */
  #obstacle(kind: Kind, visitor: string, own: string | undefined): Reason | undefined {
    const { requests, quota, raise } = this.#parts;
    const excess = requests.excess(kind, visitor, own, Date.now());
    if (excess === "too_many") raise("requests_limited", "Too many are waiting. See: doorman bookings");
    const verdict = quota.peek(visitor, this.#actionOf(kind, visitor, own), new Date());
    return verdict === "visitor_limit" ? verdict : (excess ?? (verdict === "granted" ? undefined : verdict));
  }

  async #busy(own: string | undefined, fresh: boolean): Promise<Span[] | undefined> {
    const { calendars, requests, rules, raise } = this.#parts;
    const ignoreUid = own && requests.booked(own, Date.now())?.call.uid;
    return calendars
      .busy(horizon(rules, Date.now()), { fresh, ignoreUid })
      .catch((error) => void raise("calendar_unreadable", explain(error)));
  }

  /** A request's own slots stay its own, even once they are within the notice. */
  #slots(own: string | undefined, busy: Span[]): { free: Span[]; theirs: Span[] } {
    const { rules, requests } = this.#parts;
    const now = Date.now();
    const spans = (areOwn: boolean): Span[] =>
      requests.calls(now).flatMap(({ requestId, call }) => ((requestId === own) === areOwn ? call.slot : []));
    return { free: freeSlots(rules, busy, spans(false), now), theirs: spans(true).filter(({ start }) => start > now) };
  }

  async #offer(own: string | undefined, busy: Span[] | undefined, caller: Caller): Promise<Offer> {
    if (!busy) return this.#offered(own, [], "calendar");
    const { free, theirs } = this.#slots(own, busy);
    const allowed = await this.#allowed(free.slice(0, MAX_SLOTS - theirs.length), caller);
    if (!allowed) return this.#offered(own, [], "notes");
    const byStart = new Map([...allowed, ...theirs].map((slot) => [slot.start, slot]));
    const slots = [...byStart.values()].sort((a, b) => a.start - b.start);
    return this.#offered(own, slots);
  }

  /** Undefined if there are notes, and no model has read them. */
  async #allowed(free: Span[], caller: Caller): Promise<Span[] | undefined> {
    const { chooser, quota } = this.#parts;
    if (!chooser || free.length === 0) return free;
    // The visitor's last action is kept for sending.
    if (quota.peek(caller.visitor, "hand-off", new Date(), 2) !== "granted") return undefined;
    quota.claim(caller.visitor, "hand-off", new Date());
    return chooser.allowed(free, caller, Date.now()).catch((error) => {
      if (!(error instanceof HttpError)) log(`The model did not choose: ${explain(error)}`);
      return undefined;
    });
  }

  #offered(own: string | undefined, slots: Span[], withheld?: Offer["withheld"]): Offer {
    const { rules, hasCalendar, holdHours } = this.#parts;
    return {
      slots: slots.map(slotOf),
      ...(withheld && { withheld }),
      ...{ zone: rules.zone, until: iso(lastBookable(rules, Date.now())), calendarRead: hasCalendar, holdHours },
      ...this.#standing(own),
    };
  }

  #standing(own: string | undefined): Pick<Offer, "mailed" | "booked"> {
    const booked = own && this.#parts.requests.booked(own, Date.now());
    return { mailed: this.#parts.owner.email !== undefined, ...(booked && { booked: slotOf(booked.call.slot) }) };
  }

  /** `read` is called again after the wait for the calendar, since a link may have ended meanwhile. */
  async #file(read: () => Filing | undefined): Promise<Outcome> {
    const { decisions, quota, isHeard } = this.#parts;
    const filing = read();
    if (!filing) return refused("link_expired");
    const { requestId, visitor, text, time } = filing;
    const early = await decisions.inTurn(() => this.#unfiled(filing));
    if (early) return early;
    if (!isHeard) return refused("unheard");
    const verdict = quota.claim(visitor, this.#actionOf(time ? "call" : "message", visitor, requestId), new Date());
    if (verdict !== "granted") return refused(verdict);
    const busy = time ? await this.#busy(requestId, true) : [];
    if (!busy) return { type: "failed", reason: "calendar" };
    const outcome = await decisions.inTurn(() => {
      const current = read();
      return current ? (this.#unfiled(current) ?? this.#add(current, busy)) : refused("link_expired");
    });
    if (outcome) return outcome;
    const caller = { visitor, wish: clip(text, MAX_WISH_CHARACTERS), zone: time?.zone };
    return { type: "taken", ...(await this.#offer(requestId, busy, caller)) };
  }

  /** The outcome, if there is nothing to add or no room for it. */
  #unfiled(filing: Filing): Outcome | undefined {
    const { store, requests, post, raise, report } = this.#parts;
    const { requestId, visitor, time } = filing;
    const was = requests.cancellation(requestId);
    if (was) return { type: "cancelled", was };
    const [waiting, booked] = [requests.waiting(requestId), requests.booked(requestId, Date.now())];
    const same = waiting.find((request) => request.state !== "expired" && isSame(request, filing));
    if (same) return this.#receipt(same);
    if (!booked || !isSame(booked, filing)) {
      const excess = requests.excess(time ? "call" : "message", visitor, requestId, Date.now());
      if (excess === "too_many") raise("requests_limited", "Too many are waiting. See: doorman bookings");
      return excess && refused(excess);
    }
    for (const change of waiting) {
      transaction(store, () => {
        requests.set(change, "cancelled");
        post(withdrawnEmail(change, booked));
      });
      report(`Request ${change.id} is cancelled.`);
    }
    return { type: "approved" };
  }

  /**
   * Undefined if the slot is taken. Nothing is awaited, so no other request can come between the look at the slots and
   * the hold. The request and its email are stored together or not at all.
   */
  #add({ time, conversations, ...values }: Filing, busy: Span[]): Outcome | undefined {
    const { store, requests, records, holdHours, owner, post, report } = this.#parts;
    const [{ requestId }, now] = [values, Date.now()];
    const slots = time && this.#slots(requestId, busy);
    const slot = slots && [...slots.theirs, ...slots.free].find(({ start }) => start === time.start);
    if (time && !slot) return undefined;
    const call = slot && { slot, zone: time.zone, heldUntil: Math.min(now + holdHours * HOUR, slot.start) };
    const history = { replaced: requests.waiting(requestId), booked: requests.booked(requestId, now) };
    const request = transaction(store, () => {
      for (const earlier of history.replaced) requests.set(earlier, "changed");
      const [conversation = ""] = conversations;
      const added = requests.add({ ...values, conversation, label: records.label(conversation) }, now, call);
      records.keep(conversations, new Date(now));
      const talk = records.talk(conversations);
      const email = call ? requestEmail(added as Booking, history, talk, owner) : messageEmail(added, history, talk);
      if (!post(email)) throw new Error("The outbox is full.");
      return added;
    });
    const what = slot ? `a call at ${iso(slot.start).slice(0, 16)} UTC` : "a message";
    const replaced = history.replaced.map(({ id }) => `, in place of ${id}`).join("");
    report(`Request ${request.id} is ${what}${replaced}. See it with: doorman bookings`);
    return this.#receipt(request);
  }

  #receipt({ requestId, call, createdAt }: Request): Outcome {
    if (!call) return { type: "passed_on" };
    const hours = Math.max(1, Math.round((call.heldUntil - createdAt) / HOUR));
    return { type: "held", hours, ...this.#standing(requestId) };
  }

  /** It costs no action. Only what was filed, at the cost of one, can be ended. */
  #cancel({ request }: Of<"cancel">): Promise<Outcome> {
    const { requests, decisions } = this.#parts;
    return decisions.inTurn(async (): Promise<Outcome> => {
      const named = "token" in request ? requests.find("link", request.token) : request;
      const earlier = named && requests.cancellation(named.requestId);
      if (earlier) return { type: "cancelled", was: earlier };
      if (!named || ("token" in request && !this.#linked(request.token))) return refused("link_expired");
      return { type: "cancelled", was: await decisions.cancelForVisitor(named.requestId) };
    });
  }
}
