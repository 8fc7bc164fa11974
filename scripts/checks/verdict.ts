/** What `status` and `doctor` share: a list of checks, each of which ends in one verdict. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { styleText } from "node:util";
import { z } from "zod";
import { explain } from "../../agent/runtime/program.ts";
import { clip, printable } from "../../agent/runtime/text.ts";
import { progress, terminalJson } from "../commands/terminal.ts";

export interface Verdict {
  state: "ok" | "failed" | "could-not-check";
  /** A sentence, or one for each of several findings. */
  findings: string[];
  remedy?: string;
}

/** Each by its name. One that throws could not be made, which is not the same as having failed. */
export type Checks = Record<string, () => Verdict | Promise<Verdict>>;

export interface ReportOptions {
  json?: boolean;
  /** The file that remembers each line's state from run to run. */
  changes?: string;
}

export function ok(...findings: string[]): Verdict {
  return { state: "ok", findings };
}

/** Without a remedy, each finding names its own. */
export function failed(findings: string | string[], remedy?: string): Verdict {
  return { state: "failed", findings: [findings].flat(), ...(remedy && { remedy }) };
}

export function couldNotCheck(finding: string): Verdict {
  return { state: "could-not-check", findings: [finding] };
}

/** Gathers when it is first asked, so that several checks can judge the same facts. */
export function shared<T>(gather: () => Promise<T>): () => Promise<T> {
  let gathered: Promise<T> | undefined;
  return () => (gathered ??= gather());
}

export function exitCode(verdicts: Verdict[]): number {
  if (verdicts.some(({ state }) => state === "failed")) return 1;
  return verdicts.every(({ state }) => state === "ok") ? 0 : 2;
}

const MAX_FINDINGS = 50;
const MAX_CHARACTERS = 1000;

/** A finding may quote a box, a server or a repository. */
export async function verdictOf(check: Checks[string]): Promise<Verdict> {
  const { state, findings, remedy } = await Promise.resolve()
    .then(check)
    .catch((error) => couldNotCheck(explain(error)));
  const safe = (text: string): string => clip(printable(text), MAX_CHARACTERS);
  return { state, findings: findings.slice(0, MAX_FINDINGS).map(safe), ...(remedy && { remedy: safe(remedy) }) };
}

const LABELS = { ok: ["green", "ok"], failed: ["red", "FAILED"], "could-not-check": ["yellow", "unknown"] } as const;
const LABEL_WIDTH = 9;

function linesOf(name: string, { state, findings, remedy }: Verdict, nameWidth: number): string {
  const [colour, label] = LABELS[state];
  const sentences = state === "could-not-check" ? [`Could not check: ${findings[0]}`] : findings;
  const text = [...sentences, ...(remedy ? [remedy] : [])].join(`\n${" ".repeat(LABEL_WIDTH + nameWidth)}`);
  // styleText leaves the colour out for a pipe and for NO_COLOR.
  return styleText(colour, label.padEnd(LABEL_WIDTH)) + name.padEnd(nameWidth) + text;
}

/** Never takes over a file that holds something else. */
function lastStates(file: string): Record<string, string> {
  try {
    const text = existsSync(file) ? readFileSync(file, "utf8") : "";
    return z.record(z.string(), z.enum(Object.keys(LABELS))).parse(JSON.parse(text || "{}"));
  } catch {
    throw new Error(`${file} is not a file that --changes wrote. Name a new one.`);
  }
}

/** Makes all checks at once, prints each in its turn, and sets the exit code. */
export async function report(checks: Checks, { json, changes }: ReportOptions): Promise<void> {
  const before = changes ? lastStates(changes) : undefined;
  const isNews = (name: string, { state }: Verdict): boolean => !before || state !== (before[name] ?? "ok");
  const running = Object.entries(checks).map(([name, check]) => ({ name, pending: verdictOf(check) }));
  const nameWidth = Math.max(...running.map(({ name }) => name.length)) + 2;
  const results: (Verdict & { name: string })[] = [];
  for (const { name, pending } of running) {
    progress(`Checking ${name}…`);
    const verdict = await pending;
    progress("");
    results.push({ name, ...verdict });
    if (!json && isNews(name, verdict)) console.log(linesOf(name, verdict, nameWidth));
  }
  const code = exitCode(results);
  process.exitCode = code;
  const count = (wanted: Verdict["state"]): number => results.filter(({ state }) => state === wanted).length;
  if (changes)
    writeFileSync(changes, JSON.stringify(Object.fromEntries(results.map(({ name, state }) => [name, state]))));
  const gone = Object.entries(before ?? {}).some(([name, state]) => state !== "ok" && !(name in checks));
  if (!gone && !results.some((result) => isNews(result.name, result))) return;
  console.log(
    json
      ? terminalJson({ ok: code === 0, checks: results })
      : `\n${count("ok")} ok, ${count("failed")} failed, ${count("could-not-check")} could not be checked.`,
  );
}
