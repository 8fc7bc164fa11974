/** Booking a call and leaving a message. Code runs both dialogues, so they need no model and it can invent nothing in them. */
import { randomUUID } from "node:crypto";
import { SLOT_TAG } from "../../contract/chat.ts";
import {
  type HandOff,
  MAX_NAME_CHARACTERS,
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
import { detailsIn, emailIn, givesUp, isAboutTime, pickIn } from "./reading.ts";
import { excuse, heldLines, offerOpening } from "./wording.ts";

/** How far a visitor has got. */
export interface Errand {
  kind: "call" | "message";
  requestId: string;
  offer?: { slots: Slot[]; zone: string };
  slot?: Slot | undefined;
  name?: string | undefined;
  email?: string | undefined;
  /** The call's topic, or the message. */
  words: string;
}

const MAX_WISH_CHARACTERS = 500;
/** What would only clutter a hand-off's line in #backoffice. */
const BOOKKEEPING = ["type", "visitor", "requestId", "conversations"];
const DICTATED = /\b(?:message|note)(?: for \S+)?(?::| saying| that says)\s+(.+)/is;
const TRY_AGAIN = /^\W*(try again|retry|again)\W*$/i;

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
    const isDictating = memory.errand?.kind === "message" && !memory.errand.words;
    if (memory.errand && givesUp(question)) {
      memory.errand = undefined;
      turn.say("All right, I have dropped that.");
    } else if (!isDictating && wantsToLeaveMessage(question)) {
      await this.start("message", turn);
    } else if (!isDictating && wantsCall(question) && !(memory.errand && emailIn(question))) {
      await this.start("call", turn);
    } else {
      return memory.errand !== undefined && this.#continue(memory.errand, turn);
    }
    return true;
  }

  async start(kind: Errand["kind"], turn: Turn): Promise<void> {
    if (turn.inLobby) return turn.moveToPrivate();
    const errand: Errand = { kind, requestId: randomUUID(), words: "", email: emailIn(turn.question) };
    turn.memory.errand = errand;
    if (kind === "call") return this.#askForSlots(errand, turn);
    errand.words = DICTATED.exec(turn.question)?.[1] ?? "";
    if (errand.words) await this.#takeDetails(errand, "", turn);
    else turn.say(`What would you like me to pass on to ${this.#profile.name}? Say "cancel" to drop it.`);
  }

  async #continue(errand: Errand, turn: Turn): Promise<boolean> {
    const { question } = turn;
    const pick = errand.offer && pickIn(question);
    const awaitsDetails = errand.kind === "call" ? errand.slot !== undefined : errand.words !== "";
    if (pick) {
      errand.slot = errand.offer?.slots[pick.number - 1];
      if (errand.slot) await this.#takeDetails(errand, pick.rest, turn);
      else turn.say(`Please choose a number from 1 to ${errand.offer?.slots.length}.`);
    } else if (errand.kind === "message" && !errand.words) {
      Object.assign(errand, { words: question, email: emailIn(question) ?? errand.email });
      await this.#takeDetails(errand, "", turn);
    } else if (errand.kind === "call" && isAboutTime(question) && !question.includes("@")) {
      await this.#askForSlots(errand, turn);
    } else if (awaitsDetails && (question.includes("@") || !isQuestion(question))) {
      await this.#takeDetails(errand, TRY_AGAIN.test(question) ? "" : question, turn);
    } else {
      return false;
    }
    return true;
  }

  async #askForSlots(errand: Errand, turn: Turn): Promise<void> {
    const zone = errand.offer?.zone ?? turn.zone;
    const outcome = await this.#send(
      { type: "availability", visitor: turn.visitor, wish: clip(turn.question, MAX_WISH_CHARACTERS), zone },
      turn,
    );
    if (outcome.type === "slots") this.#offer(errand, outcome, turn);
    else this.#giveUp(outcome, turn);
  }

  #offer(errand: Errand, outcome: Extract<Outcome, { type: "slots" | "taken" }>, turn: Turn): void {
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

  async #takeDetails(errand: Errand, text: string, turn: Turn): Promise<void> {
    const { name, email, rest } = detailsIn(text, errand.name !== undefined);
    if (text.includes("@") && !email)
      return turn.say("That does not look like an email address. Please check it, and send it again.");
    // Once only the name is missing, whatever they give is their name.
    const given =
      name ?? (errand.email && !email && !errand.name ? clip(rest, MAX_NAME_CHARACTERS) || undefined : undefined);
    errand.name ??= given;
    errand.email = email ?? errand.email;
    if (rest && given === name) errand.words = `${errand.words}\n${rest}`.trim();

    if (errand.name && errand.email) return this.#submit(errand, { name: errand.name, email: errand.email }, turn);
    const missing = [!errand.name && "name", !errand.email && "email address"].filter(Boolean).join(" and ");
    const opening = errand.slot && !text ? `${errand.slot.label}. ` : "";
    const topic = opening ? " Add what it is about, if you like." : "";
    turn.say(`${opening}What ${missing.includes(" and ") ? "are" : "is"} your ${missing}?${topic}`);
  }

  async #submit(errand: Errand, person: { name: string; email: string }, turn: Turn): Promise<void> {
    const { slot, offer, requestId, words } = errand;
    const sender = { visitor: turn.visitor, requestId, conversations: turn.conversations, ...person };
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
