import { randomUUID } from "node:crypto";
import { BACKOFFICE } from "../../contract/chat.ts";
import { log } from "../../contract/log.ts";
import {
  entryLine,
  type Happening,
  MAX_DETAIL_CHARACTERS,
  MAX_ENTRY_CHARACTERS,
  type Party,
} from "../../contract/records.ts";
import type { Link } from "../../irc/link.ts";
import { clip, wrap } from "../../irc/text.ts";
import type { Spool } from "./spool.ts";

const NOBODY: Party = { visitor: "", nick: "", conversation: "" };
const REPEAT_ALERT_AFTER_MS = 6 * 3_600_000;
const MAX_REMEMBERED_ALERTS = 200;

/** Sends all that happens to the office's store, and what the doorman did to #backoffice too. */
export class Journal {
  #spool: Spool;
  #link: Link;
  #alerted = new Map<string, number>();

  constructor(spool: Spool, link: Link) {
    this.#spool = spool;
    this.#link = link;
  }

  record(party: Party, { kind, text, tool, outcome, ms }: Happening): void {
    const entry = {
      id: randomUUID(),
      at: new Date().toISOString(),
      ...party,
      kind,
      text: clip(text, MAX_ENTRY_CHARACTERS),
      tool: tool && clip(tool, MAX_DETAIL_CHARACTERS),
      outcome: outcome && clip(outcome, MAX_DETAIL_CHARACTERS),
      ms,
    };
    this.#spool.add(entry);
    if (kind !== "heard" && kind !== "said") this.#link.say(BACKOFFICE, wrap(entryLine(entry))[0] ?? "");
  }

  /** Tells the owner of a fault, but not again each time that it shows. */
  alert(text: string): void {
    if (Date.now() - (this.#alerted.get(text) ?? 0) < REPEAT_ALERT_AFTER_MS) return;
    if (this.#alerted.size >= MAX_REMEMBERED_ALERTS) this.#alerted.clear();
    this.#alerted.set(text, Date.now());
    log(text);
    this.record(NOBODY, { kind: "alert", text });
  }
}
