import type { Place } from "../../agent/doorman/repositories/place.ts";
import { terminalJson } from "../json.ts";

export function reference({ path, startLine, endLine }: Place): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
}

/** A repository's text must not steer the terminal. */
export function printLines(lines: string[]): void {
  console.log(lines.map((line) => line.replace(/(?!\t)\p{Cc}/gu, " ")).join("\n"));
}

export function printJson(value: unknown): void {
  console.log(terminalJson(value));
}
