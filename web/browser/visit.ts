import { LABEL_CHARACTERS } from "../../agent/protocol/chat.ts";
import type { View } from "../../agent/protocol/form.ts";
import { randomHex } from "./connection.ts";
import type { Entry } from "./room.ts";

/** What a reload must not lose. It is in sessionStorage, so it ends with the tab. */
export interface Visit {
  /** Names the conversation to the doorman. */
  token: string;
  /** Of the last link with one. It stays when the address no longer shows it. */
  label: string;
  entries: Entry[];
  draft: string;
  /** The number of the doorman's last line. */
  seen: string;
  /** Sent in private, but not yet known to have reached the server. */
  unconfirmed: string[];
  form?: View | undefined;
}

const KEY = "doorman";
const KEPT_ENTRIES = 200;

// A browser may refuse storage to an embedded page. The visit then lasts until the next reload.

export function loadVisit(): Visit {
  const from = new URLSearchParams(location.search).get("from") ?? "";
  // One character too many, so that the doorman marks the cut.
  const label = from
    .replace(/\p{Cc}+/gu, " ")
    .trim()
    .slice(0, LABEL_CHARACTERS + 1);
  const fresh = { token: randomHex(16), label, entries: [], draft: "", seen: "", unconfirmed: [] };
  try {
    return { ...fresh, ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}"), ...(label && { label }) };
  } catch {
    return fresh;
  }
}

export function saveVisit(visit: Visit): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...visit, entries: visit.entries.slice(-KEPT_ENTRIES) }));
  } catch {}
}
