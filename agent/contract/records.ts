/** The one route by which the edge writes to the office's store. */
import type { Order, Orders } from "./backoffice.ts";

export const RECORDS_PATH = "/records";

/** What was said, by the visitor and by the doorman. */
export const TALK_KINDS = ["heard", "said"] as const;
/** What the doorman did, or would not do. */
export const AUDIT_KINDS = ["tool", "withheld", "repaired", "unanswered", "alert"] as const;

export const MAX_ENTRY_CHARACTERS = 2200;
export const MAX_DETAIL_CHARACTERS = 300;
export const MAX_ENTRIES = 30;

export interface Happening {
  kind: (typeof TALK_KINDS)[number] | (typeof AUDIT_KINDS)[number];
  /** The line itself, or a tool's arguments as JSON. */
  text: string;
  tool?: string | undefined;
  /** How a tool call ended, or why a line was not said as written. */
  outcome?: string | undefined;
  ms?: number | undefined;
}

/** Who it happened to. All are empty for an alert. */
export interface Party {
  /** The cloak of the visitor's address. */
  visitor: string;
  nick: string;
  conversation: string;
}

export interface Entry extends Happening, Party {
  /** Lets the office store an entry once, however often it is sent. */
  id: string;
  at: string;
}

export type ActionVerdict = "granted" | "visitor_limit" | "site_limit";

/** Each request's body and its reply, by type. */
export interface Exchanges {
  entries: [{ entries: Entry[] }, { stored: number }];
  action: [{ visitor: string }, { verdict: ActionVerdict }];
  /** With the owner's new orders, and in reply, all that stand. */
  heartbeat: [{ inLobby: boolean; orders: Order[] }, { orders: Orders }];
}

/** An entry as the owner reads it. */
export function entryLine({ kind, nick, text, tool, outcome, ms }: Happening & Party): string {
  const lines: Record<Happening["kind"], string> = {
    heard: `<${nick}> ${text}`,
    said: `To ${nick}: ${text}`,
    tool: `For ${nick}, ${tool} in ${ms} ms: ${outcome}. ${text}`,
    withheld: `Withheld from ${nick}, for ${outcome}: ${text}`,
    repaired: `Repaired for ${nick}, ${outcome}: ${text}`,
    unanswered: `No answer for ${nick}: ${text}`,
    alert: text,
  };
  return lines[kind];
}
