/** The one route by which the edge writes to the office's store. */
import type { Order, Orders } from "./backoffice.ts";
import { JOB_CHARACTERS } from "./chat.ts";

export const RECORDS_PATH = "/records";

/** What was said: by the visitor, by the doorman, in a pasted advertisement, in a row that found a gap, and by a link's label. */
export const TALK_KINDS = ["heard", "said", "job", "gap", "from"] as const;
/** What the doorman did, or would not do. */
export const AUDIT_KINDS = ["tool", "withheld", "repaired", "unanswered", "alert"] as const;

export const MAX_ENTRY_CHARACTERS = JOB_CHARACTERS;
export const MAX_DETAIL_CHARACTERS = 300;
export const MAX_ENTRIES = 300;
/** Of one delivery, which the office would otherwise refuse whole. */
export const MAX_ENTRIES_BYTES = 400_000;

export function isTalk(kind: Happening["kind"]): boolean {
  return TALK_KINDS.some((talk) => talk === kind);
}

/** Only an advertisement may be as long as an entry can be. */
export function charactersOf(kind: Happening["kind"]): number {
  return kind === "job" ? MAX_ENTRY_CHARACTERS : 4000;
}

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
    job: `<${nick}> pasted a job: ${text}`,
    gap: `A gap for ${nick}: ${text}`,
    from: `${nick} came by the link: ${text}`,
    tool: `For ${nick}, ${tool} in ${ms} ms: ${outcome}. ${text}`,
    withheld: `Withheld from ${nick}, for ${outcome}: ${text}`,
    repaired: `Repaired for ${nick}, ${outcome}: ${text}`,
    unanswered: `No answer for ${nick}: ${text}`,
    alert: text,
  };
  return lines[kind];
}
