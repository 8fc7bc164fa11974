import { randomUUID } from "node:crypto";
import { BACKOFFICE } from "../../protocol/chat.ts";
import {
  charactersOf,
  entryLine,
  type Happening,
  isTalk,
  MAX_DETAIL_CHARACTERS,
  type Party,
} from "../../protocol/records.ts";
import type { Link } from "../../runtime/irc.ts";
import { log } from "../../runtime/program.ts";
import { clip, wrap } from "../../runtime/text.ts";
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
      text: clip(text, charactersOf(kind)),
      tool: tool && clip(tool, MAX_DETAIL_CHARACTERS),
      outcome: outcome && clip(outcome, MAX_DETAIL_CHARACTERS),
      ms,
    };
    this.#spool.add(entry);
    if (!isTalk(kind)) this.#link.say(BACKOFFICE, wrap(entryLine(entry))[0] ?? "");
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
