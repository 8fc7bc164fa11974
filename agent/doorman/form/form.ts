/** What a form holds, and the only way that a value gets into it. */
import { randomUUID } from "node:crypto";
import { type Kind, NAME_CHARACTERS, TEXT_CHARACTERS, type Values } from "../../protocol/form.ts";
import { Email, type Outcome, type Slot } from "../../protocol/hand-off.ts";
import { Clock, describeDay } from "../../runtime/clock.ts";
import { cleaned, printable } from "../../runtime/text.ts";
import { dayOf } from "../../runtime/time.ts";
import { aFew, fitting, type Wish, zoneNamed } from "./times.ts";

export type Offer = Extract<Outcome, { type: "slots" | "taken" }>;
export type Field = "start" | "name" | "email" | "text";

/** What a visitor's line comes to, whether a model read it, a prompt asked for it or the page sent it. */
export interface Change extends Partial<Record<keyof Values, string | undefined>> {
  kind: Kind;
  /** Goes after the text that is there. */
  moreText?: string | undefined;
  /** Of a listed time, from 1. */
  number?: number | undefined;
  wish?: Wish | undefined;
  /** None of the listed times suits. */
  otherTimes?: boolean | undefined;
  /** Nothing could be made of the line. */
  isUnread?: boolean;
  /** The field to ask for next, although it may be filled. */
  ask?: Field | undefined;
}

export class Form {
  readonly kind: Kind;
  requestId: string = randomUUID();
  /** From a mailed link. The office then keeps all but the time. */
  token: string | undefined;
  values: Values;
  offer: Offer | undefined;
  /** When the offer was made, and for which zone. */
  offered = { at: -Infinity, zone: "" };
  /** The times that have numbers. */
  listed: Slot[] = [];
  /** What the visitor was last asked for. Nothing, while the form is put away. */
  asking: Field | "yes" | undefined;
  /** When they were shown it. Never, once anything else has been said, since a "yes" may then be meant for that. */
  shownAt = Infinity;
  /** What the office is known to have. */
  sent: Values | undefined;
  /** The office did not answer, so it may have other values than those. */
  isUnsure = false;
  #wish: Wish = {};
  #seen = new Set<string>();
  /** Every time that was offered. One that is held is no longer free, and must still be named. */
  #slots = new Map<string, Slot>();

  constructor(kind: Kind, values: Partial<Values>) {
    this.kind = kind;
    this.values = { start: "", zone: "", name: "", email: "", text: "", ...values };
  }

  get fields(): Field[] {
    if (this.token) return ["start"];
    return this.kind === "call" ? ["start", "name", "email", "text"] : ["text", "name", "email"];
  }

  get missing(): Field | undefined {
    return this.fields.find((field) => !this.values[field] && (field !== "text" || this.kind === "message"));
  }

  get isChanged(): boolean {
    return JSON.stringify(this.values) !== JSON.stringify(this.sent);
  }

  slotOf({ start }: Values): Slot | undefined {
    return this.#slots.get(start);
  }

  takeOffer(offer: Offer): void {
    this.values.zone ||= offer.zone;
    this.offer = offer;
    this.offered = { at: performance.now(), zone: this.values.zone };
    for (const slot of [...offer.slots, offer.booked ?? []].flat()) this.#slots.set(slot.start, slot);
  }

  /** Gives what is wrong. A value that is not valid is left out, and the others are kept. */
  fill({ zone, name, email, text, moreText }: Change): string[] {
    const { values } = this;
    const faults: string[] = [];
    const set = (field: keyof Values, value: string, fault: string | false): void => {
      if (fault) faults.push(fault);
      else values[field] = value;
    };
    if (zone) {
      const known = zoneNamed(zone);
      set("zone", known ?? "", !known && "I do not know that time zone. Give one such as Europe/Berlin or UTC+8.");
    }
    if (this.token) {
      if (name || email || text || moreText) faults.push("Only the time of a confirmed call can be changed here.");
      return faults;
    }
    if (name !== undefined) set("name", printable(name), excess("A name", printable(name), NAME_CHARACTERS));
    if (email !== undefined) {
      // They have said that the old one is wrong.
      values.email = "";
      const isValid = email === "" || Email.safeParse(email.trim()).success;
      set("email", email.trim(), !isValid && "That does not look like an email address.");
    }
    if (text !== undefined || moreText) {
      const whole = cleaned(`${text ?? values.text}\n${moreText ?? ""}`);
      set("text", whole, excess(this.kind === "call" ? "A topic" : "A message", whole, TEXT_CHARACTERS));
    }
    return faults;
  }

  /** Chooses a time, or lists some. Gives what is wrong. */
  choose({ start, number, wish, otherTimes }: Change): string[] {
    const { values, offer } = this;
    if (!offer || this.kind !== "call") return [];
    const take = (slot: Slot | undefined, fault: string): string[] => {
      values.start = slot?.start ?? "";
      return slot ? [] : [fault];
    };
    if (start) return take(this.#slots.get(start), "That time is not on offer.");
    if (number !== undefined) return take(this.listed[number - 1], "No time has that number.");
    if (start === undefined && !wish && !otherTimes) return [];
    values.start = "";
    const wasListed = this.listed;
    if (wish || !otherTimes) this.#seen.clear();
    const last = Clock.of(offer.zone).wall(Date.parse(offer.until) - 1);
    const isTooLate = (wish?.first_day ?? "") > dayOf(last);
    // "What about the 12th?" keeps "after lunch".
    const { not_before, over_by } = wish?.at || wish?.not_before || wish?.over_by ? wish : this.#wish;
    const days = isTooLate && { first_day: dayOf(last), last_day: undefined };
    if (wish) this.#wish = { ...wish, not_before, over_by, ...days };
    this.list();
    if (!wish) return [];
    const fits = fitting(offer.slots, wish, values.zone);
    const listedFits = fitting(wasListed, wish, values.zone);
    const [only, another] = listedFits.length > 0 ? listedFits : fits;
    if (wish.at && only && !another) values.start = only.start;
    if (only) return [];
    return [isTooLate ? `The last day that can be booked is ${describeDay(last)}.` : "Nothing is free then."];
  }

  /** Numbers the next few times that fit the wish, or else its days, or else any. */
  list(): void {
    const [slots, { zone }] = [this.offer?.slots ?? [], this.values];
    const { first_day, last_day, weekdays } = this.#wish;
    const pools = [this.#wish, { first_day, last_day, weekdays }, { first_day }, {}]
      .map((wish) => fitting(slots, wish, zone))
      .map((pool) => pool.filter(({ start }) => !this.#seen.has(start)));
    const pool = pools.find(({ length }) => length > 0);
    if (!pool) this.#seen.clear();
    this.listed = aFew(pool ?? slots, zone);
    // After a list of several days come other days, and after one of a single day, its other times.
    const clock = Clock.of(zone);
    const dayOfSlot = ({ start }: Slot): string => dayOf(clock.wall(Date.parse(start)));
    const days = new Set(this.listed.map(dayOfSlot));
    for (const { start } of days.size > 1 ? slots.filter((slot) => days.has(dayOfSlot(slot))) : this.listed)
      this.#seen.add(start);
  }

  /** The free times or the zone are no longer those that the list was made for. */
  listAgain(): void {
    this.#seen.clear();
    this.list();
  }
}

function excess(what: string, { length }: string, limit: number): string | false {
  const figure = (count: number): string => count.toLocaleString("en-US");
  return (
    length > limit &&
    `${what} may have ${figure(limit)} characters, and that makes ${figure(length)}. Please shorten it and give it again.`
  );
}
