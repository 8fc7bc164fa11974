import { appendFileSync } from "node:fs";
import { explain } from "../../../agent/runtime/program.ts";
import type { Lab } from "../../machines/lab.ts";
import { type Drill, note } from "./drill.ts";

const FINISHED = /(?<!providers):(\w+ \S+) (created|updated|deleted|replaced|imported)\S* (\(\S+?\))(\[retain\])?/;

export function minutes(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Logs all of Pulumi's output, and prints a line for each resource that is finished. */
export function showProgress(logFile: string): (text: string) => void {
  let unfinished = "";
  return (text) => {
    appendFileSync(logFile, text);
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const [, resource, verb, time, retained] = FINISHED.exec(line) ?? [];
      if (resource) console.log(`     ${resource} ${retained ? "kept" : verb} ${time}`);
    }
  };
}

/** What the runner needs of the system between drills. */
export interface Upkeep {
  /** Throws unless a visitor gets an answer from the model. */
  serves(lab: Lab): Promise<unknown>;
  deploy(lab: Lab): Promise<unknown>;
}

async function failuresOf(drill: Drill, lab: Lab, { serves }: Upkeep): Promise<unknown[]> {
  const failures: unknown[] = [];
  const undos: (() => unknown)[] = [];
  const attempt = async (work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (error) {
      failures.push(error);
    }
  };
  await attempt(() => drill.run(lab, (undo) => void undos.unshift(undo)));
  for (const undo of undos) await attempt(undo);
  if (!drill.endsDeployment) await attempt(() => serves(lab));
  return failures;
}

/** With the line of the drill, because an assertion's own message seldom says what was being tried. */
function describe(error: unknown): string {
  const place = /drills\/([a-z-]+\.ts)[^:]*(:\d+)/
    .exec((error as Error).stack ?? "")
    ?.slice(1)
    .join("");
  return `FAILED${place ? ` at ${place}` : ""}: ${explain(error)}`;
}

/** Runs every drill, whatever became of those before it, and gives the names of those that failed. */
export async function runDrills(drills: Map<string, Drill>, lab: Lab, upkeep: Upkeep): Promise<string[]> {
  const turn = ({ startsOver, endsDeployment }: Drill): number => (startsOver ? 0 : endsDeployment ? 2 : 1);
  const ordered = [...drills].sort(([, a], [, b]) => turn(a) - turn(b));
  const summary: string[] = [];
  const failed: string[] = [];
  let inDoubt = false;
  for (const [name, drill] of ordered) {
    console.log(`\n${name}: ${drill.title}`);
    const started = performance.now();
    const mended = inDoubt && !drill.startsOver ? upkeep.deploy(lab) : Promise.resolve();
    const failures: unknown[] = await mended.then(
      () => failuresOf(drill, lab, upkeep),
      (cause) => [new Error("There was no system to start from", { cause })],
    );
    for (const failure of failures) note(describe(failure));
    if (failures.length > 0) failed.push(name);
    inDoubt = failures.length > 0 || drill.endsDeployment === true;
    const outcome = `${failures.length > 0 ? "FAILED" : "ok"}, in ${minutes(performance.now() - started)}`;
    note(outcome);
    summary.push(`${name.padEnd(20)} ${outcome}`);
  }
  console.log(`\n${summary.join("\n")}\n${drills.size - failed.length} passed, ${failed.length} failed`);
  return failed;
}
