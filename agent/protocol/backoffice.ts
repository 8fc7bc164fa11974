import type { Line } from "irc-framework";
import { BACKOFFICE } from "./chat.ts";

/** What the owner has told the doorman, which the office keeps for it across restarts. */
export interface Orders {
  paused: boolean;
  /** Cloaks. */
  banned: string[];
}

export type Order = { kind: "pause" | "resume" } | { kind: "ban" | "unban"; address: string };

const MAX_BANS = 500;

export function withOrder({ paused, banned }: Orders, order: Order): Orders {
  if (!("address" in order)) return { paused: order.kind === "pause", banned };
  const others = banned.filter((address) => address !== order.address);
  return { paused, banned: order.kind === "ban" ? [...others, order.address].slice(-MAX_BANS) : others };
}

/** A line that the owner's account, whatever its nick, said in #backoffice. Root on the edge can forge one. */
export function ownersLine({ command, params: [target = "", text], tags }: Line, account: string): string | undefined {
  const isOwners = tags.account?.toLowerCase() === account.toLowerCase() && !("batch" in tags);
  return command === "PRIVMSG" && target.toLowerCase() === BACKOFFICE && isOwners ? text?.trim() : undefined;
}

/** A command is a whole line: its word, and at most one argument. */
export function commandIn(line: string): { word: string; argument: string } {
  const [, word = "", argument = ""] = /^!?([a-z]+)(?: +(\S+))?$/i.exec(line) ?? [];
  return { word: word.toLowerCase(), argument };
}
