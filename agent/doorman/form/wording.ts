/** All that is said of a form. It promises only what will happen, and never mentions the secretary. */
import { BUTTONS, SLOT_TAG } from "../../protocol/chat.ts";
import { NAME_CHARACTERS, TEXT_CHARACTERS, type Values, type View } from "../../protocol/form.ts";
import type { Outcome } from "../../protocol/hand-off.ts";
import { Clock, describeDay, describeSlot, timeOfDay } from "../../runtime/clock.ts";
import { dayOf, MINUTE } from "../../runtime/time.ts";
import type { Said } from "../turn.ts";
import type { Field, Form } from "./form.ts";

const TEXT_LIMIT = `${TEXT_CHARACTERS.toLocaleString("en-US")} characters`;
const hoursOf = (hours: number): string => `${hours} ${hours === 1 ? "hour" : "hours"}`;

export function when(form: Form, values: Values | { start: string } = form.values): string {
  const { zone } = form.values;
  const slot = form.slotOf({ ...form.values, ...values });
  return slot ? describeSlot({ start: Date.parse(slot.start), end: Date.parse(slot.end) }, zone) : "";
}

function labelOf(field: Field, { kind }: Form): string {
  return { start: "Time", name: "Name", email: "Email", text: kind === "call" ? "Topic" : "Message" }[field];
}

/** Said before they confirm, so that they know what silence means. */
function terms(form: Form, owner: string): string {
  const { kind, offer, sent } = form;
  if (kind === "message" || !offer) return `${owner} gets ${sent ? "this correction" : "it"}, and can answer by mail.`;
  const news = offer.mailed ? "You then get an invitation by mail" : `${owner} would write to you`;
  const otherwise = offer.booked ? `your call stays on ${when(form, offer.booked)}` : "there is no call";
  return `${owner} has to confirm it. ${news}. If you hear nothing within ${hoursOf(offer.holdHours)}, or by its start, ${otherwise}.`;
}

export function viewOf(form: Form, owner: string): View {
  const { kind, values, offer, listed, token } = form;
  const minuteOf = (time = ""): number => Date.parse(time) / MINUTE;
  const slots = [...(offer?.slots ?? []), ...[form.slotOf(values) ?? []].flat()];
  const starts = [...new Set(slots.map(({ start }) => minuteOf(start)))].sort((a, b) => a - b);
  const minutes = minuteOf(slots[0]?.end) - minuteOf(slots[0]?.start) || 0;
  const near = minuteOf(values.start || listed[0]?.start) || undefined;
  return { kind, values, starts, minutes, near, onlyTime: token !== undefined, terms: terms(form, owner) };
}

export function timesOpening({ offer }: Form, owner: string): string {
  return offer?.calendarRead
    ? `${owner} is free at these times:`
    : `I cannot see ${owner}'s calendar, but you can ask for one of these times:`;
}

export function listedTimes(form: Form): Said[] {
  return form.listed.map((slot, index) => ({
    text: `${index + 1}. ${when(form, slot)}`,
    tags: { [SLOT_TAG]: `${slot.start}/${slot.end}` },
  }));
}

function summary(form: Form): string[] {
  return form.fields.flatMap((field, index) => {
    const [first, ...rest] = (field === "start" ? when(form) : form.values[field]).split("\n").filter(Boolean);
    // Set off, so that nothing in it can pass for a line of ours.
    return [`${index + 1}. ${labelOf(field, form)}: ${first ?? "(none)"}`, ...rest.map((line) => `| ${line}`)];
  });
}

/** One field at a time, for a client that shows only text. */
export function prompt(form: Form, owner: string): (string | Said)[] {
  const { kind, values, asking } = form;
  if (asking === "start")
    return [
      timesOpening(form, owner),
      ...listedTimes(form),
      'Say a number, "more", a weekday, "zone" and your city, or "cancel".',
    ];
  if (asking === "name")
    return [
      `${values.start && `${when(form)}. `}What is your name? (Up to ${NAME_CHARACTERS} characters.${values.email ? "" : " You can add your email address."})`,
    ];
  if (asking === "email") return ["What is your own email address?"];
  if (asking === "text" && kind === "call") return [`What is the call about? You have ${TEXT_LIMIT}.`];
  if (asking === "text" && values.text)
    return ['Write more, say "done", or give your own name and address, as in: Sam Lee, sam@example.org'];
  if (asking === "text")
    return [`What shall I pass on to ${owner}? You have ${TEXT_LIMIT}, in as many lines as you like. Or say "cancel".`];
  return [
    `Please check ${form.sent ? "the change to " : ""}your ${kind === "call" ? "request" : "message"}. It is not sent yet.`,
    ...summary(form),
    terms(form, owner),
    'Say the word "yes" to send it, a number to change that line, or "cancel".',
  ];
}

export function standing(form: Form, owner: string): string {
  const { kind, sent, offer } = form;
  if (kind === "message") return `${owner} has your message.`;
  const booked = offer?.booked && `Your call with ${owner} on ${when(form, offer.booked)} is confirmed.`;
  const asked = sent?.start !== offer?.booked?.start && `You have asked ${owner} for ${when(form, sent)}.`;
  return [booked, asked].filter(Boolean).join(" ");
}

export function receipt(outcome: Outcome, form: Form, owner: string): string[] {
  const to = form.values.email || "your address";
  if (outcome.type === "approved")
    return [`Your call with ${owner} on ${when(form)} is confirmed, and stays as it is.`];
  if (outcome.type !== "held") return [`I have left your message for ${owner}, who can answer at ${to}.`];
  return [
    `I have asked ${owner} for ${when(form)}, and will hold it for ${hoursOf(outcome.hours)}.`,
    outcome.mailed
      ? `It is not booked until ${owner} confirms. You then get an invitation at ${to}.`
      : `It is not booked unless ${owner} writes to you at ${to}. I cannot send mail myself.`,
    ...(outcome.booked ? [`Until then, your call on ${when(form, outcome.booked)} stands.`] : []),
  ];
}

export function cancelled({ was }: Extract<Outcome, { type: "cancelled" }>, owner: string): string {
  return {
    approved: `Your call is cancelled, and I am letting ${owner} know.`,
    held: "I have withdrawn your request, and the time is no longer held.",
    message: `I am letting ${owner} know that you have withdrawn your message.`,
    nothing: `All right. Nothing of it is waiting for ${owner}.`,
  }[was];
}

export const AFTERWARDS = [BUTTONS.change, BUTTONS.cancel];

export function excuse(outcome: Outcome, owner: string): string {
  return {
    visitor_limit: "I have done as much for you as I may in one hour.",
    site_limit: "I have done as much as I may in one hour.",
    visitor_has_too_many: `As many requests from your network are waiting for ${owner} as I can take.`,
    too_many: `Too many requests are waiting for ${owner} just now.`,
    unheard: `I have no way to pass a request on to ${owner}.`,
    link_expired: "That link no longer works: its call has started or was cancelled.",
    calendar: `I cannot see ${owner}'s calendar just now.`,
    malformed: "I could not pass that on.",
    office: "I cannot arrange that just now.",
  }["reason" in outcome ? outcome.reason : "office"];
}

export function clockForModel(zone: string): string {
  const wall = Clock.of(zone).wall(Date.now());
  return `For the visitor it is ${describeDay(wall)} (${dayOf(wall)}), ${timeOfDay(wall)}, in ${zone}.`;
}

/** How far each form has got. */
export function formsForModel(forms: Form[]): string {
  const describe = (form: Form): string[] => {
    const state = form.sent ? `sent${form.isChanged ? ", with a change that is not" : ""}` : "not sent";
    const { asking } = form;
    const awaited = asking === "yes" ? "their yes" : asking && labelOf(asking, form);
    return [
      `The form for a ${form.kind} is ${state}.${awaited ? ` They were asked for: ${awaited}.` : ""}`,
      ...summary(form).map((line) => line.replace(/^\d\. /, "")),
      ...(form.listed.length > 0 ? ["Listed times:", ...listedTimes(form).map(({ text }) => text)] : []),
    ];
  };
  return forms.length > 0 ? forms.flatMap(describe).join("\n") : "No form is open.";
}
