import { appendFileSync } from "node:fs";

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
