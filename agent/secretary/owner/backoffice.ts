import type { Line } from "irc-framework";
import { commandIn, ownersLine } from "../../protocol/backoffice.ts";
import { BACKOFFICE } from "../../protocol/chat.ts";
import { entryLine } from "../../protocol/records.ts";
import type { Link } from "../../runtime/irc.ts";
import { wrap } from "../../runtime/text.ts";
import { DAY, dayOf } from "../../runtime/time.ts";
import type { Requests } from "../bookings/requests.ts";
import type { Ledger } from "../gateway/ledger.ts";
import { dollars } from "../gateway/prices.ts";
import type { Records } from "../store/records.ts";

const REPLAYED = { usually: 30, most: 100, days: 7 };

interface Parts {
  link: Link;
  ownerAccount: string;
  ledger: Ledger;
  records: Records;
  requests: Requests;
}

/** Root on the edge can forge the owner's account, so these commands change nothing, and tell it nothing private. */
export function backofficeCommands({ link, ownerAccount, ledger, records, requests }: Parts): (line: Line) => void {
  const replies: Record<string, (argument: string) => string[]> = {
    status: () => [`The office is up. Calls waiting for your answer: ${requests.held().length}.`],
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
