import { randomHex } from "./connection.ts";
import type { Entry } from "./room.ts";

/** What a reload must not lose. It is in sessionStorage, so it ends with the tab. */
export interface Visit {
  /** Names the conversation to the doorman. */
  token: string;
  entries: Entry[];
  draft: string;
}

const KEY = "doorman";
const KEPT_ENTRIES = 200;

// A browser may refuse storage to an embedded page. The visit then lasts until the next reload.

export function loadVisit(): Visit {
  const fresh = { token: randomHex(16), entries: [], draft: "" };
  try {
    return { ...fresh, ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}") };
  } catch {
    return fresh;
  }
}

export function saveVisit(visit: Visit): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...visit, entries: visit.entries.slice(-KEPT_ENTRIES) }));
  } catch {}
}
