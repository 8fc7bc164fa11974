import { writeFileSync } from "node:fs";
import { entryLine } from "../../agent/contract/records.ts";
import { printable } from "../../agent/irc/text.ts";
import type { AuditFilter } from "../../agent/secretary/activity/activity.ts";
import { terminalJson } from "../json.ts";
import type { TargetOptions } from "../owner/options.ts";
import { reachSecretary } from "../owner/target.ts";
import { reportPage } from "./page.ts";

export async function report({
  days,
  output,
  ...target
}: TargetOptions & { days: number; output: string }): Promise<void> {
  const ask = await reachSecretary(target);
  const page = reportPage(...(await Promise.all([ask({ command: "activity", days }), ask({ command: "requests" })])));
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
