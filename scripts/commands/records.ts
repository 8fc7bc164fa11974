/** `doorman bookings`, `report`, `audit` and `forget`: what the secretary has stored. */

import { writeFileSync } from "node:fs";
import { entryLine } from "../../agent/protocol/records.ts";
import { describeSlot } from "../../agent/runtime/clock.ts";
import { printable } from "../../agent/runtime/text.ts";
import type { AuditFilter } from "../../agent/secretary/owner/activity.ts";
import type { TargetOptions } from "./options.ts";
import { reachSecretary } from "./place.ts";
import { reportPage } from "./report-page.ts";
import { terminalJson } from "./terminal.ts";

export async function bookings(
  action: "list" | "approve" | "decline" | "cancel",
  number: string | undefined,
  options: TargetOptions & { json?: boolean },
): Promise<void> {
  if (action !== "list" && !/^#?\d{1,9}$/.test(number ?? ""))
    throw new Error(`Give the request's number, as in: doorman bookings ${action} 1`);
  const ask = await reachSecretary(options);
  if (action !== "list") {
    const { done, message } = await ask({ command: action, id: Number(number?.replace("#", "")) });
    if (!done) throw new Error(message);
    return console.log(message);
  }
  const { zone, requests } = await ask({ command: "requests" });
  if (options.json) return console.log(terminalJson(requests));
  if (requests.length === 0) console.log("Nobody has asked for a call or left a message.");
  for (const { id, requestId, state, createdAt, name, email, text, label, call } of requests) {
    const when = call ? describeSlot(call.slot, zone) : new Date(createdAt).toUTCString();
    const earlier = requests.filter((other) => other.requestId === requestId && other.id < id);
    const changed = earlier.findLast((other) => other.state === "approved") ?? earlier.at(-1);
    // A visitor's words must not drive the owner's terminal.
    console.log(
      `${id}  ${state.padEnd(9)}  ${when}  ${printable(`${name} <${email}>`)}${changed ? `  (a change of ${changed.id})` : ""}`,
    );
    if (label) console.log(`   By the link: ${printable(label)}`);
    if (text) console.log(`   ${printable(text)}`);
  }
}

export async function report({
  days,
  limit,
  output,
  ...target
}: TargetOptions & { days: number; limit: number; output: string }): Promise<void> {
  const ask = await reachSecretary(target);
  const page = reportPage(
    ...(await Promise.all([ask({ command: "activity", days, limit }), ask({ command: "requests" })])),
  );
  // It holds visitors' words and addresses.
  writeFileSync(output, page, { mode: 0o600 });
  console.log(`Wrote ${output}`);
}

export async function audit(
  who: string | undefined,
  options: TargetOptions & Omit<AuditFilter, "who"> & { json?: boolean },
): Promise<void> {
  const { days, talk, limit } = options;
  const entries = await (await reachSecretary(options))({ command: "audit", who, days, talk, limit });
  if (options.json) return console.log(terminalJson(entries));
  if (entries.length === 0) console.error(`Nothing is recorded${who ? ` for ${who}` : ""} in the last ${days} days.`);
  if (entries.length === limit) console.error(`These are the latest ${limit}. Raise --limit for more.`);
  for (const entry of entries)
    console.log(printable(`${entry.at.slice(0, 19)}Z ${entry.visitor || "-"} ${entryLine(entry)}`));
}

export async function forget(who: string, options: TargetOptions & { yes?: boolean }): Promise<void> {
  const ask = await reachSecretary(options);
  const { conversations, requests } = await ask({ command: "forget", who, really: options.yes === true });
  if (conversations.length + requests.length === 0) throw new Error(`Nothing is stored about ${who}.`);
  const lines = [
    ...requests.map(({ id, state, name, email }) => `Request ${id}, ${state}: ${name} <${email}>`),
    ...conversations.map(
      ({ nick, visitor, day, records }) => `${records} records of ${nick} at ${visitor}, from ${day}`,
    ),
  ];
  const what = `${conversations.reduce((sum, { records }) => sum + records, 0)} records and ${requests.length} requests`;
  console.log(
    options.yes
      ? `Erased ${what}. Mail already sent, calendar events and earlier backups still hold what they held.`
      : `This would erase ${what}. Add --yes to do it.`,
  );
  for (const line of lines) console.log(`  ${printable(line)}`);
}
