/** A form's whole way: opened, filled, shown, confirmed, sent, changed and cancelled. Only `#send` files anything. */
import { randomUUID } from "node:crypto";
import type { Profile } from "../../profile/profile.ts";
import { BUTTONS } from "../../protocol/chat.ts";
import type { Kind, Submission } from "../../protocol/form.ts";
import { type HandOff, MAX_WISH_CHARACTERS, type Outcome } from "../../protocol/hand-off.ts";
import { explain } from "../../runtime/program.ts";
import { clip } from "../../runtime/text.ts";
import { MINUTE } from "../../runtime/time.ts";
import { contactStatement } from "../dossier.ts";
import { startAudit, type Turn } from "../turn.ts";
import { type Change, Form } from "./form.ts";
import { phraseFor, readPlainly } from "./reading.ts";
import * as words from "./wording.ts";

interface Parts {
  profile: () => Profile;
  handOver: (handOff: HandOff) => Promise<Outcome>;
  bookingUrl?: string | undefined;
}

/** Left out of the audit trail: what would only clutter it, and what lets its holder cancel a call. */
const UNRECORDED = ["type", "visitor", "conversations", "requestId", "request", "token"];
const OFFER_LASTS_MS = 10 * MINUTE;
const STARTS: Record<string, Kind> = {
  book: "call",
  message: "message",
  [BUTTONS.call.toLowerCase()]: "call",
  [BUTTONS.message.toLowerCase()]: "message",
};

export class Desk {
  #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get #owner(): string {
    return this.#parts.profile().name;
  }

  /** Takes what needs no reading: the page's fields, a button, a bare number, "yes" and "cancel". False for the rest. */
  async hear(turn: Turn): Promise<boolean> {
    const { submission, memory } = turn;
    if (submission && (await this.#takeSubmission(submission, turn))) return true;
    const [form] = memory.forms;
    const word = turn.question.toLowerCase().replace(/[.!]+$/, "");
    const kind = Object.hasOwn(STARTS, word) && STARTS[word];
    const number = /^\d\d?$/.test(word) && Number(word);
    const wasShown = form?.asking && !form.missing && form.shownAt < turn.heardAt;
    if (form) form.shownAt = Infinity;
    if (turn.isJob) return false;
    if (word === "cancel" || turn.question === BUTTONS.cancel) await this.#cancel(form, turn, word !== "cancel");
    else if (kind) await this.#start(kind, turn);
    else if (!form) return false;
    else if (word === "change" || turn.question === BUTTONS.change) await this.change({ kind: form.kind }, turn);
    else if (word === "yes" && wasShown) await this.#send(form, turn);
    else if (number && form.asking === "start") await this.change({ kind: "call", number }, turn);
    else if (number && form.asking === "yes" && !turn.inBrowser) await this.#askAgain(form, number, turn);
    else return false;
    return true;
  }

  /** Without a model. False if the line is a question. */
  async hearPlainly(turn: Turn): Promise<boolean> {
    const [form] = turn.memory.forms;
    const kind = form?.asking !== "text" && phraseFor(turn.question);
    const change = form?.asking && readPlainly(turn.question, form, !turn.inBrowser);
    if (change && !kind && change.isUnread) turn.say("I could not read that, so nothing has changed.");
    if (kind) await this.#start(kind, turn);
    else if (change) await this.change(change, turn);
    return Boolean(kind || change);
  }

  /** Shows the form again, or says how things stand with what was sent. */
  async remind(form: Form, turn: Turn): Promise<void> {
    if (!form.sent || form.asking) return this.change({ kind: form.kind }, turn);
    if (!(await this.#prepare(form, turn))) return;
    turn.say(words.standing(form, this.#owner));
    turn.offer(words.AFTERWARDS);
  }

  /** Whether the visitor is probably waiting for the form, and not for an answer. */
  isAwaited({ memory, question }: Turn): boolean {
    return memory.forms[0]?.asking !== undefined || phraseFor(question) !== undefined;
  }

  /** The model's way to end a form. What was sent ends only by the visitor's own word. */
  async drop(kind: unknown, turn: Turn): Promise<void> {
    const { memory } = turn;
    const form = memory.forms.find((form) => form.kind === kind) ?? memory.forms[0];
    if (form) memory.bringForward(form);
    if (!form?.isUnsure && (!form?.sent || form.asking)) return this.#cancel(form, turn, false);
    turn.say(`${form.sent ? words.standing(form, this.#owner) : "It may have arrived."} Say "cancel" to withdraw it.`);
    turn.offer([BUTTONS.cancel]);
  }

  async change(change: Change, turn: Turn): Promise<void> {
    const { bookingUrl } = this.#parts;
    const isBooked = turn.memory.forms.some(({ kind, sent }) => kind === "call" && sent);
    if (change.kind === "call" && bookingUrl && !isBooked)
      return turn.say(`You can book a call on ${this.#owner}'s own page: ${bookingUrl}`);
    if (turn.inLobby) return turn.moveToPrivate();
    const form = this.#formFor(change.kind, turn);
    const faults = form.fill(change);
    if (!(await this.#prepare(form, turn))) {
      // Its link has expired, so this is a new request.
      if (!turn.memory.forms.includes(form)) await this.change(change, turn);
      return;
    }
    if (form.sent && !form.asking) turn.say(words.standing(form, this.#owner));
    if (change.kind === "call" && form.offer?.slots.length === 0 && !form.sent)
      return this.#takeTimesAsMessage(form, turn);
    faults.push(...form.choose(change));
    if (form.missing === "start" && form.offer?.slots.length === 0 && form.sent) {
      form.values.start = form.sent.start;
      faults.splice(0, Infinity, "I cannot offer other times just now.");
    }
    for (const fault of faults) turn.say(fault);
    const isGiven = change.name || change.email || change.text || change.moreText;
    const noted = change.name ? `your name as "${form.values.name}"` : `that for your ${form.kind}`;
    if (isGiven && form.missing && faults.length === 0) turn.say(`I have noted ${noted}.`);
    const retry = faults.length > 0 && form.asking === "text" ? "text" : undefined;
    this.#show(form, turn, change.ask ?? retry, Boolean(change.wish || change.otherTimes));
  }

  /** A second message is a new one. A second call is a change of the first. */
  #start(kind: Kind, turn: Turn): Promise<void> {
    const { memory } = turn;
    const earlier = memory.forms.find((form) => form.kind === kind && form.sent);
    if (earlier && kind === "message") memory.bringForward(new Form(kind, { ...earlier.values, text: "" }));
    return this.change({ kind, start: earlier && "" }, turn);
  }

  #askAgain(form: Form, number: number, turn: Turn): Promise<void> {
    const ask = form.fields[number - 1];
    // A message is given line by line, so a new one starts empty.
    const emptied = ask === "start" || (ask === "text" && form.kind === "message");
    return this.change({ kind: form.kind, ask, ...(emptied && { [ask]: "" }) }, turn);
  }

  /** What was given for one kind of form serves the other. */
  #formFor(kind: Kind, turn: Turn): Form {
    const { memory } = turn;
    const [other] = memory.forms;
    const { zone = turn.zone ?? "", name = "", email = "", text = "" } = other?.values ?? {};
    const form =
      memory.forms.find((form) => form.kind === kind) ??
      new Form(kind, { zone, name, email, text: other?.sent ? "" : text });
    memory.bringForward(form);
    return form;
  }

  /** Asks the office what is free, and whether it would take the form at all. False once the visitor is told why not. */
  async #prepare(form: Form, turn: Turn): Promise<boolean> {
    const { kind, values, offered, token, requestId } = form;
    const isFresh = performance.now() - offered.at < OFFER_LASTS_MS && offered.zone === values.zone;
    if (form.asking && isFresh) return true;
    const request = token ? { token } : { requestId };
    const [wish, zone] = [clip(values.text, MAX_WISH_CHARACTERS), values.zone || undefined];
    const outcome = await this.#ask(
      { type: "availability", visitor: turn.visitor, wish, zone, request, forMessage: kind === "message" },
      turn,
    );
    if (outcome.type === "slots") {
      // The numbers must go on meaning what the visitor saw.
      const isListed = form.asking && form.listed.length > 0;
      form.takeOffer(outcome);
      if (!isListed) form.listAgain();
    } else if (!form.asking) {
      if (outcome.type === "refused" && outcome.reason === "link_expired") turn.memory.forget(form);
      this.#putAway(form, turn);
      this.#apologise(outcome, turn);
      return false;
    }
    return true;
  }

  #takeTimesAsMessage(call: Form, turn: Turn): Promise<void> {
    const { memory, question } = turn;
    const { zone, text } = call.values;
    const isWish = !phraseFor(question) && !/^book\W*$/i.test(question) && !text.includes(question) && !turn.submission;
    const wanted = [text, `I would like a call. The times that suit me, in ${zone}:`, isWish && question];
    const earlier = memory.forms.find(({ kind, sent }) => kind === "message" && !sent);
    if (earlier && !text.includes(earlier.values.text)) wanted.unshift(earlier.values.text);
    memory.forget(call);
    memory.bringForward(new Form("message", { ...call.values, start: "", text: wanted.filter(Boolean).join("\n") }));
    turn.say(`I cannot offer times just now. Write which times suit you, and ${this.#owner} gets that as a message.`);
    return this.change({ kind: "message", ask: "text" }, turn);
  }

  #show(form: Form, turn: Turn, ask?: Form["asking"], withList = false): void {
    form.asking = ask ?? form.missing ?? "yes";
    if (!turn.inBrowser) {
      for (const line of words.prompt(form, this.#owner)) turn.say(line);
    } else {
      if (form.asking === "start") turn.say(words.timesOpening(form, this.#owner));
      else turn.say(form.missing ? "Please fill in this form." : "Please check this. It is not sent yet.");
      if (form.asking === "start" && withList) for (const line of words.listedTimes(form)) turn.say(line);
      turn.showForm(words.viewOf(form, this.#owner));
    }
    // Over IRC, only the summary shows all of it.
    form.shownAt = turn.inBrowser || form.asking === "yes" ? performance.now() : Infinity;
  }

  #putAway(form: Form, turn: Turn): void {
    form.asking = undefined;
    turn.showForm(null);
  }

  #apologise(outcome: Outcome, turn: Turn): void {
    turn.say(`${words.excuse(outcome, this.#owner)} ${contactStatement(this.#parts.profile())}`);
  }

  /** False if a typed line follows. */
  async #takeSubmission(submission: Submission, turn: Turn): Promise<boolean> {
    if (submission.action === "link") {
      await this.#followLink(submission.token, turn);
      return true;
    }
    const { action, kind, values } = submission;
    const known = turn.memory.forms.find((form) => form.kind === kind);
    if (action === "send" && submission.onlyTime !== Boolean(known?.token)) {
      turn.showForm(null);
      turn.say("That form is out of date. Please start again, from the link in your mail if you have one.");
      return true;
    }
    // The page may have outlived the doorman's memory of it.
    const form = this.#formFor(kind, turn);
    const faults = form.fill({ kind, ...values });
    if (action === "send" && !form.offer && !(await this.#prepare(form, turn))) return true;
    if (values.start !== undefined) faults.push(...form.choose({ kind, start: values.start }));
    if (faults.length > 0) form.shownAt = Infinity;
    if (action === "fill") return false;
    for (const fault of faults) turn.say(fault);
    if (faults.length > 0 || form.missing) this.#show(form, turn);
    else await this.#send(form, turn);
    return true;
  }

  async #followLink(token: string, turn: Turn): Promise<void> {
    const form = Object.assign(new Form("call", { zone: turn.zone ?? "" }), { token });
    if (!(await this.#prepare(form, turn))) return;
    form.values.start = form.offer?.booked?.start ?? "";
    form.sent = { ...form.values };
    turn.memory.bringForward(form);
    this.#putAway(form, turn);
    turn.say(words.standing(form, this.#owner));
    turn.offer(words.AFTERWARDS);
  }

  async #send(form: Form, turn: Turn): Promise<void> {
    const { kind, requestId, token, values } = form;
    const { start, zone, name, email, text } = values;
    const from = { visitor: turn.visitor, conversations: turn.conversations };
    const sender = { ...from, requestId, name, email };
    const call: HandOff = token
      ? { type: "move", ...from, token, start, zone }
      : { type: "booking", ...sender, start, zone, topic: text };
    const outcome = await this.#ask(kind === "call" ? call : { type: "contact", ...sender, message: text }, turn);
    if (outcome.type === "cancelled") {
      // They have cancelled it elsewhere, as by the mailed link, so this is a new request.
      Object.assign(form, { requestId: randomUUID(), sent: undefined, isUnsure: false });
      if (form.offer) form.offer.booked = undefined;
      turn.say("Your earlier request is cancelled, so this would be a new one.");
      return this.#show(form, turn);
    }
    if (outcome.type === "taken") {
      form.takeOffer(outcome);
      turn.say("That time has just gone. Nothing else is lost.");
      form.asking = "start";
      return this.change({ kind, start: "" }, turn);
    }
    if (outcome.type === "refused" || outcome.type === "failed") {
      form.isUnsure ||= outcome.reason === "office";
      this.#apologise(outcome, turn);
      turn.say(`${form.isUnsure ? "It may not have arrived" : "It is not sent"}. Say "yes" to try again, or "cancel".`);
      Object.assign(form, { asking: "yes", shownAt: performance.now() });
      return turn.showForm(words.viewOf(form, this.#owner));
    }
    Object.assign(form, { sent: { ...values }, isUnsure: false });
    if (form.offer && outcome.type === "held") form.offer.booked = outcome.booked;
    this.#putAway(form, turn);
    for (const line of words.receipt(outcome, form, this.#owner)) turn.say(line);
    turn.offer(words.AFTERWARDS);
  }

  /** In the middle of a change, the bare word drops only the change. */
  async #cancel(form: Form | undefined, turn: Turn, isWhole: boolean): Promise<void> {
    if (!form) {
      turn.showForm(null);
      return turn.say(
        `This conversation has no request to cancel. For a confirmed call, use the link in its mail. ${contactStatement(this.#parts.profile())}`,
      );
    }
    const { sent, token, requestId, isUnsure } = form;
    if (sent && form.asking && !isWhole && !isUnsure) {
      form.values = { ...sent };
      this.#putAway(form, turn);
      turn.say(
        `I have changed nothing. ${words.standing(form, this.#owner)} To call that off as well, say "cancel" again.`,
      );
      return turn.offer(words.AFTERWARDS);
    }
    const request = token ? { token } : { requestId };
    const outcome = (sent || isUnsure) && (await this.#ask({ type: "cancel", visitor: turn.visitor, request }, turn));
    this.#putAway(form, turn);
    if (outcome && outcome.type !== "cancelled") {
      this.#apologise(outcome, turn);
      if (outcome.type === "failed") turn.say('It may still stand. Say "cancel" again in a while.');
      return;
    }
    turn.memory.forget(form);
    turn.say(outcome ? words.cancelled(outcome, this.#owner) : "All right, I have dropped that. Nothing was sent.");
  }

  async #ask(handOff: HandOff, turn: Turn): Promise<Outcome> {
    const input = Object.fromEntries(Object.entries(handOff).filter(([key]) => !UNRECORDED.includes(key)));
    const finishAudit = startAudit(turn, { name: handOff.type, input });
    if (turn.inBrowser) turn.showWork(handOff.type === "availability" ? "Preparing the form" : "Passing it on");
    try {
      const outcome = await this.#parts.handOver(handOff);
      finishAudit(`${outcome.type}${"reason" in outcome ? `: ${outcome.reason}` : ""}`.replaceAll("_", " "));
      return outcome;
    } catch (error) {
      finishAudit(`failed: ${explain(error)}`);
      return { type: "failed", reason: "office" };
    }
  }
}
