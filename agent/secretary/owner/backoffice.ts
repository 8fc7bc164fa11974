import type { Line } from "irc-framework";
import { commandIn, ownersLine } from "../../contract/backoffice.ts";
import { BACKOFFICE } from "../../contract/chat.ts";
import { entryLine } from "../../contract/records.ts";
import type { Link } from "../../irc/link.ts";
import { wrap } from "../../irc/text.ts";
import { DAY, dayOf } from "../calendar/clock.ts";
import type { Ledger } from "../gateway/ledger.ts";
import { dollars } from "../gateway/prices.ts";
import type { Records } from "../records/records.ts";
import type { Register } from "../requests/register.ts";

const REPLAYED = { usually: 30, most: 100, days: 7 };

interface Parts {
  link: Link;
  ownerAccount: string;
  ledger: Ledger;
  records: Records;
  register: Register;
}

/** Root on the edge can forge the owner's account, so these commands change nothing, and tell it nothing private. */
export function backofficeCommands({ link, ownerAccount, ledger, records, register }: Parts): (line: Line) => void {
  const replies: Record<string, (argument: string) => string[]> = {
    status: () => [`The office is up. Calls waiting for your answer: ${register.held().length}.`],
    spend: () => [
      ledger
        .standing(new Date())
        .map(
          ({ period, spent, cap }) =>
            `${period === "day" ? "Today" : "This month"}: ${dollars(spent)} of ${dollars(cap)}.`,
        )
        .join(" "),
    ],
    replay(argument) {
      const count = Math.min(/^\d+$/.test(argument) ? Number(argument) : REPLAYED.usually, REPLAYED.most);
      const since = dayOf(Date.now() - REPLAYED.days * DAY);
      const lines = records
        .recentlyDone(since, count)
        .map((entry) => `[${entry.at.slice(5, 16).replace("T", " ")}] ${entryLine(entry)}`);
      return lines.length > 0 ? lines : ["Nothing has happened lately."];
    },
    approve: () => ["Only a reply to the mail, or the doorman bookings command, can answer a request."],
  };
  return (line) => {
    const { word, argument } = commandIn(ownersLine(line, ownerAccount) ?? "");
    if (!Object.hasOwn(replies, word)) return;
    for (const reply of replies[word]?.(argument) ?? []) link.say(BACKOFFICE, wrap(reply)[0] ?? "");
  };
}
