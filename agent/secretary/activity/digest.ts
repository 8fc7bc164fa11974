import { clip, printable } from "../../irc/text.ts";
import { DAY, dayOf } from "../calendar/clock.ts";
import { dollars, type Nanos } from "../gateway/prices.ts";
import type { Letter } from "../mail/letter.ts";
import type { Request } from "../requests/register.ts";
import type { Store } from "../store.ts";
import { activity } from "./activity.ts";

export const DIGEST_KEY = "digest ";
/** An office that was down still sends the digests that it missed, if they are not too old to matter. */
const CATCH_UP_DAYS = [3, 2, 1];
const LISTED = 10;

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0
    ? ["", heading, ...lines.slice(0, LISTED).map((line) => `| ${clip(printable(line), 200)}`)]
    : [];
}

/** A letter for each recent UTC day on which something happened. The outbox sends each key once. */
export function digests(store: Store, requests: Request[], cap: Nanos, keepDays: number, now: number): Letter[] {
  // Past keepDays a day's records are gone, and so is the outbox's memory of having sent its digest.
  return CATCH_UP_DAYS.filter((ago) => ago <= keepDays).flatMap((ago): Letter[] => {
    const day = dayOf(now - ago * DAY);
    const { days, visitors, conversations, unanswered, withheld, transcripts } = activity(store, now - ago * DAY, 1);
    const { spent = 0, questions = 0 } = days[0] ?? {};
    const filed = requests.filter(({ createdAt }) => dayOf(createdAt) === day);
    if (spent + questions + filed.length === 0) return [];
    const text = [
      `Visitors: ${visitors}. Conversations: ${conversations}. Questions: ${questions}.`,
      `Spent: ${dollars(spent)} of ${dollars(cap)}. Lines withheld: ${withheld.count}.`,
      ...section(
        "Requests:",
        filed.map(({ id, state, name }) => `${id}, ${state}: ${name}`),
      ),
      ...section(
        "Conversations began with:",
        transcripts.map(([first]) => first?.text ?? ""),
      ),
      ...section(
        `Questions without an answer: ${unanswered.count}`,
        unanswered.latest.map(({ text }) => text),
      ),
      "\nFor all of it, run: doorman report\n",
    ].join("\n");
    return [{ key: DIGEST_KEY + day, to: "owner", subject: `Doorman: the digest for ${day}`, text }];
  });
}
