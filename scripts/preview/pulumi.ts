import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { explain } from "../../agent/runtime/program.ts";
import { run } from "../processes.ts";
import type { Report, Run } from "./summary.ts";

/** Prints a preview's summary, hands it to GitHub's workflow, and sets the exit code. */
export async function publish(preview: () => Promise<{ ok: boolean; summary: string }>): Promise<void> {
  const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT } = process.env;
  try {
    const { ok, summary } = await preview();
    // No text in the summary can know this mark, and so none can end the output and set another.
    const end = randomUUID();
    process.stdout.write(summary);
    if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, summary);
    if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, `summary<<${end}\n${summary}${end}\n`);
    process.exitCode = ok ? 0 : 1;
  } catch (error) {
    console.error(explain(error));
    process.exitCode = 1;
  }
}

export function log(text: string): void {
  process.stderr.write(text);
}

export async function withPack(
  operation: "up" | "preview",
  stack: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Run> {
  const folder = mkdtempSync(join(tmpdir(), "doorman-preview-"));
  const file = join(folder, "report.json");
  const args = [join(import.meta.dirname, "engine.ts"), operation, stack, file];
  const { stdout, stderr } = await run(process.execPath, args, { cwd, env, onOutput: log });
  const crashed: Report = { ok: false, changes: [], violations: [], unchecked: [] };
  const report = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : crashed;
  rmSync(folder, { recursive: true });
  return { ...report, output: stdout + stderr };
}

export function findProgram(program: string, folders: string[] = []): string | undefined {
  const all = [...(process.env.PATH ?? "").split(delimiter), ...folders];
  return all.map((folder) => join(folder, program)).find(existsSync);
}

export function hasLanguageHost(): boolean {
  const cli = findProgram("pulumi");
  if (!cli) throw new Error("The Pulumi CLI is not on PATH. `npm test` and `npm run rehearse` install it.");
  return Boolean(findProgram("pulumi-language-nodejs", [dirname(realpathSync(cli))]));
}
