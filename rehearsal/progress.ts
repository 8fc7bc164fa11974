import { appendFileSync } from "node:fs";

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
      const done = /(?<!pulumi:providers):(\w+ \S+ (?:created|updated|deleted|replaced|imported)\S* \(\S+\))/.exec(
        line,
      );
      if (done) console.log(`     ${done[1]}`);
    }
  };
}
