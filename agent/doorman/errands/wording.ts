/** What the visitor is told of each outcome. It promises only what will happen, and never mentions the secretary. */
import type { Outcome, Slot } from "../../contract/hand-off.ts";

export type Offer = Extract<Outcome, { type: "slots" | "taken" }>;

export function offerOpening({ type, slots, fitsWish, calendarRead }: Offer, owner: string): string {
  if (slots.length === 0)
    return `${type === "taken" ? "That time has just gone, and " : ""}${owner} has no time free for a call at present.`;
  if (type === "taken") return "That time has just gone. These are still free:";
  if (!fitsWish) return "Nothing is free then. These are the next times:";
  return calendarRead
    ? `${owner} is free at these times:`
    : `I cannot see ${owner}'s calendar, but you can ask for one of these times:`;
}

export function chooseAmong(slots: Slot[]): string {
  return slots.length > 1 ? `Please choose a number from 1 to ${slots.length}.` : "Say 1 to choose that time.";
}

export function heldLines(
  { hours, mailed }: Extract<Outcome, { type: "held" }>,
  when: string,
  email: string,
  owner: string,
): string[] {
  return [
    `I have asked ${owner} for ${when}, and will hold it for ${hours} ${hours === 1 ? "hour" : "hours"}.`,
    mailed
      ? `It is not booked until ${owner} confirms. You then get an invitation at ${email}.`
      : `It is not booked unless ${owner} writes to you at ${email}. I cannot send mail myself.`,
  ];
}

export function excuse(outcome: Outcome, owner: string): string {
  const reason = "reason" in outcome ? outcome.reason : "office";
  return {
    visitor_limit: "I have done as much for you as I may in one hour.",
    site_limit: "I have done as much as I may in one hour.",
    visitor_has_too_many: `You already have as many requests waiting for ${owner} as I can take.`,
    too_many: `Too many requests are waiting for ${owner} just now.`,
    calendar: `I cannot see ${owner}'s calendar just now.`,
    malformed: "I could not pass that on.",
    office: "I cannot arrange that just now.",
  }[reason];
}
