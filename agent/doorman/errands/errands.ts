/** Booking a call and leaving a message. Code runs both dialogues, so they need no model and it can invent nothing in them. */
import { randomUUID } from "node:crypto";
import { SLOT_TAG } from "../../contract/chat.ts";
import {
  type HandOff,
  MAX_NAME_CHARACTERS,
  MAX_WISH_CHARACTERS,
  MAX_WORDS_CHARACTERS,
  type Outcome,
  type Slot,
} from "../../contract/hand-off.ts";
import { explain } from "../../contract/log.ts";
import { clip } from "../../irc/text.ts";
import type { Profile } from "../../profile/profile.ts";
import { startAudit } from "../answers/audit.ts";
import { isQuestion, wantsCall, wantsToLeaveMessage } from "../answers/intents.ts";
import { contactStatement } from "../answers/statements.ts";
import type { Turn } from "../answers/turn.ts";
import { type Choice, isWish, pickIn, wantsOtherTimes } from "./choice.ts";
import { detailsIn, emailIn } from "./details.ts";
import { chooseAmong, excuse, heldLines, type Offer, offerOpening } from "./wording.ts";

/** How far a visitor has got. */
export interface Errand {
  kind: "call" | "message";
  requestId: string;
  offer?: { slots: Slot[]; zone: string };
  slot?: Slot | undefined;
  /** The start of the slot that was last asked for under `requestId`. */
  sentStart?: string | undefined;
  name?: string | undefined;
  email?: string | undefined;
  /** The call's topic, or the message. */
  words: string;
}

/** What would only clutter a hand-off's line in #backoffice. */
const BOOKKEEPING = ["type", "visitor", "requestId", "conversations"];
const DICTATED = /\b(?:message|note)(?: for \S+)?(?::| saying| that says)\s+(.+)/is;
const GIVES_UP =
  /^\W*((no|actually|please|sorry),? )?(cancel|stop|never ?mind|forget|no,? thanks?( you)?|not now)( it| that| this| the \w+)?(,? (please|thanks))?\W*$/i;
/** "Can Yilmaz" starts like a question too. */
const BARE_NAME = /^\p{Lu}\p{Ll}+ \p{Lu}\p{L}+$/u;

export class Errands {
  #profile: Profile;
  #handOver: (handOff: HandOff) => Promise<Outcome>;

  constructor(profile: Profile, handOver: (handOff: HandOff) => Promise<Outcome>) {
    this.#profile = profile;
    this.#handOver = handOver;
  }

  /** False if the line neither starts an errand nor goes on with one. A question in between leaves it as it is. */
  async hear(turn: Turn): Promise<boolean> {
    const { question, memory } = turn;
    if (memory.errand && GIVES_UP.test(question)) {
      memory.errand = undefined;
      turn.say("All right, I have dropped that.");
    } else if (memory.errand && (await this.#continue(memory.errand, turn))) {
      return true;
    } else if (wantsToLeaveMessage(question)) {
      await this.start("message", turn);
    } else if (wantsCall(question)) {
      await this.start("call", turn);
    } else {
      return false;
    }
    return true;
  }

  async start(kind: Errand["kind"], turn: Turn): Promise<void> {
    if (turn.inLobby) return turn.moveToPrivate();
    // What they gave for an unfinished errand serves this one, and an unsent message becomes the call's topic.
    const { name, email, words = "" } = turn.memory.errand ?? {};
    const errand: Errand = { kind, requestId: randomUUID(), words, name, email: emailIn(turn.question) ?? email };
    turn.memory.errand = errand;
    if (kind === "call") return this.#askForSlots(errand, turn);
    errand.words = DICTATED.exec(turn.question)?.[1] ?? "";
    if (errand.words) await this.#takeDetails(errand, "", turn);
    else turn.say(`What would you like me to pass on to ${this.#profile.name}? Say "cancel" to drop it.`);
  }

  async #continue(errand: Errand, turn: Turn): Promise<boolean> {
    const { question } = turn;
    const pick = errand.offer && pickIn(question, errand.offer.slots);
    const awaitsDetails = errand.kind === "call" ? errand.slot !== undefined : errand.words !== "";
    const startsAnew = !errand.name && (wantsCall(question) || wantsToLeaveMessage(question));
    const asksSomethingElse = startsAnew || (isQuestion(question) && !BARE_NAME.test(question));
    if (pick) {
      await this.#choose(errand, pick, turn);
    } else if (errand.kind === "message" && !errand.words) {
      Object.assign(errand, { words: question, email: emailIn(question) ?? errand.email });
      await this.#takeDetails(errand, "", turn);
    } else if (errand.kind === "call" && isWish(question) && !(awaitsDetails && BARE_NAME.test(question))) {
      await this.#askForSlots(errand, turn);
    } else if (awaitsDetails && (question.includes("@") || !asksSomethingElse)) {
      await this.#takeDetails(errand, question, turn);
    } else if (errand.offer && emailIn(question)) {
      this.#note(errand, question);
      turn.say(`Thank you. ${chooseAmong(errand.offer.slots)}`);
    } else {
      return false;
    }
    return true;
  }

  async #choose(errand: Errand, { number, rest }: Choice, turn: Turn): Promise<void> {
    const slots = errand.offer?.slots ?? [];
    const slot = slots[number - 1];
    if (!slot) return turn.say(chooseAmong(slots));
    // Under the id of a request that arrived unacknowledged, the office would confirm that one's time as this one's.
    if (slot.start !== errand.sentStart) errand.requestId = randomUUID();
    errand.slot = slot;
    await this.#takeDetails(errand, rest, turn);
  }

  async #askForSlots(errand: Errand, turn: Turn): Promise<void> {
    const zone = errand.offer?.zone ?? turn.zone;
    const wish = clip(turn.question, MAX_WISH_CHARACTERS);
    const after = wantsOtherTimes(wish) ? errand.offer?.slots.at(-1)?.end : undefined;
    const outcome = await this.#send({ type: "availability", visitor: turn.visitor, wish, zone, after }, turn);
    if (outcome.type === "slots") this.#offer(errand, outcome, turn);
    else this.#giveUp(outcome, turn);
  }

  #offer(errand: Errand, outcome: Offer, turn: Turn): void {
    const { slots, zone } = outcome;
    Object.assign(errand, { offer: { slots, zone }, slot: undefined });
    turn.say(offerOpening(outcome, this.#profile.name));
    for (const [index, { start, end, label }] of slots.entries())
      turn.say(`${index + 1}. ${label}`, { [SLOT_TAG]: `${start}/${end}` });
    turn.say(
      slots.length > 0
        ? "Choose one by its number, or tell me what suits you and where you are."
        : contactStatement(this.#profile),
    );
    if (slots.length === 0) turn.memory.errand = undefined;
  }

  /** False if they gave an address that is not one. The rest of the line is kept all the same. */
  #note(errand: Errand, text: string): boolean {
    const { name, email, hasBadEmail, rest } = detailsIn(text, errand.name !== undefined);
    // Once only the name is missing, whatever they give is their name.
    const restIsName = errand.email && !errand.name && !name && !email && !hasBadEmail && rest;
    errand.name = restIsName ? clip(rest, MAX_NAME_CHARACTERS) : (name ?? errand.name);
    errand.email = hasBadEmail ? undefined : (email ?? errand.email);
    if (rest && !restIsName) errand.words = `${errand.words}\n${rest}`.trim();
    return !hasBadEmail;
  }

  async #takeDetails(errand: Errand, text: string, turn: Turn): Promise<void> {
    if (!this.#note(errand, text))
      return turn.say("That does not look like an email address. Please check it, and send it again.");
    if (errand.name && errand.email) return this.#submit(errand, { name: errand.name, email: errand.email }, turn);
    const missing = [!errand.name && "name", !errand.email && "email address"].filter(Boolean).join(" and ");
    const opening = errand.slot && !text ? `${errand.slot.label}. ` : "";
    const topic = opening ? " Add what it is about, if you like." : "";
    turn.say(`${opening}What ${missing.includes(" and ") ? "are" : "is"} your ${missing}?${topic}`);
  }

  async #submit(errand: Errand, person: { name: string; email: string }, turn: Turn): Promise<void> {
    const { slot, offer, requestId, words } = errand;
    const sender = { visitor: turn.visitor, requestId, conversations: turn.conversations, ...person };
    errand.sentStart = slot?.start;
    const outcome = await this.#send(
      slot && offer
        ? { type: "booking", ...sender, start: slot.start, zone: offer.zone, topic: clip(words, MAX_WISH_CHARACTERS) }
        : { type: "contact", ...sender, message: clip(words, MAX_WORDS_CHARACTERS) },
      turn,
    );
    const owner = this.#profile.name;
    if (outcome.type === "taken") return this.#offer(errand, outcome, turn);
    // It may have arrived all the same. Sent again under the same id, it counts once.
    if (outcome.type === "failed")
      return turn.say(`${excuse(outcome, owner)} Say "try again" in a minute. ${contactStatement(this.#profile)}`);
    turn.memory.errand = undefined;
    if (outcome.type === "held")
      for (const line of heldLines(outcome, slot?.label ?? "", person.email, owner)) turn.say(line);
    else if (outcome.type === "passed_on")
      turn.say(`I have left your message for ${owner}, with your address ${person.email}.`);
    else this.#giveUp(outcome, turn);
  }

  #giveUp(outcome: Outcome, turn: Turn): void {
    if (!turn.memory.errand?.offer) turn.memory.errand = undefined;
    turn.say(`${excuse(outcome, this.#profile.name)} ${contactStatement(this.#profile)}`);
  }

  async #send(handOff: HandOff, turn: Turn): Promise<Outcome> {
    const input = Object.fromEntries(Object.entries(handOff).filter(([key]) => !BOOKKEEPING.includes(key)));
    const finishAudit = startAudit(turn, { name: handOff.type, input });
    try {
      const outcome = await this.#handOver(handOff);
      finishAudit(`${outcome.type}${"reason" in outcome ? `: ${outcome.reason}` : ""}`.replaceAll("_", " "));
      return outcome;
    } catch (error) {
      finishAudit(`failed: ${explain(error)}`);
      return { type: "failed", reason: "office" };
    }
  }
}
