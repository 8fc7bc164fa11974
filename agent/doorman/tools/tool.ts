/** What the tools that read repositories share. */
import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import type { Mirror } from "../../indexer/catalog.ts";
import { entriesAt } from "../../indexer/git.ts";
import { clip } from "../../runtime/text.ts";
import type { Dossier } from "../dossier.ts";
import { decodeLabel, type Places } from "../references.ts";
import type { Turn } from "../turn.ts";

/** What one answer has read so far. */
export interface Reading {
  turn: Turn;
  dossier: Dossier;
  places: Places;
  /** Each tool's output, for the check. */
  results: string[];
}

/** Reads from the mirrors and does nothing else. Its output is bounded, and says how to get the rest. */
export interface Reader {
  definition: Tool;
  run(input: unknown, reading: Reading): Promise<string>;
}

/** A call that the model can put right. The message is for the model. */
export class Refused extends Error {}

export const REPOSITORY = { repository: { type: "string", description: "Its name. Not needed if there is only one." } };
const MAX_LINE_CHARACTERS = 200;

let turn: Promise<unknown> = Promise.resolve();

/** For a short run of git. The memory of 250 at once would count against the doorman's. */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = turn.then(work);
  turn = result.catch(() => {});
  return result;
}

export function textArgument(input: unknown, name: string): string | undefined {
  const value = (input as Record<string, unknown> | null)?.[name];
  return typeof value === "string" && value.trim() ? clip(value.trim(), 1000) : undefined;
}

export function numberArgument(input: unknown, name: string): number | undefined {
  const value = (input as Record<string, unknown> | null)?.[name] ?? undefined;
  if (value === undefined) return undefined;
  if (!Number.isSafeInteger(Number(value)) || Number(value) < 1) throw new Refused(`${name} must be a number from 1.`);
  return Number(value);
}

export function mirrorNamed(name: string | undefined, mirrors: Mirror[]): Mirror {
  const found = name ? mirrors.find((mirror) => mirror.name.toLowerCase() === name.toLowerCase()) : mirrors[0];
  if (found && (name || mirrors.length === 1)) return found;
  throw new Refused(`Name one of these repositories: ${mirrors.map((mirror) => mirror.name).join(", ")}.`);
}

/** Takes a path as a reference writes it, or as the repository has it. It is only ever looked up in a git tree. */
export async function locate(input: unknown, mirrors: Mirror[]): Promise<{ mirror: Mirror; path: string }> {
  const decoded = decodeLabel(textArgument(input, "path") ?? "");
  const parts = decoded.split("/").filter((part) => part !== "" && part !== ".");
  if (parts.includes("..") || /^\/.|\0/.test(decoded)) throw new Refused("A path must lie inside its repository.");
  const [several, repository] = [mirrors.length > 1, textArgument(input, "repository")];
  const mirror = mirrorNamed(repository ?? (several ? parts[0] : undefined), mirrors);
  const startsWithName = several && (!repository || parts[0] === mirror.name);
  const afterName = parts.slice(1).join("/");
  // A package's folder often has its repository's name, as in requests/api.py.
  const isReference =
    startsWithName && (afterName === "" || (await inTurn(() => entriesAt(mirror, afterName))).length > 0);
  return { mirror, path: isReference ? afterName : parts.join("/") };
}

/** As many of the lines as fit, numbered, under their reference. Only those are recorded as shown. */
export function showLines(
  places: Places,
  mirror: Mirror,
  { path, startLine, lines }: { path: string; startLine: number; lines: string[] },
  maxBytes: number,
): { text: string; endLine: number } {
  const numbered: string[] = [];
  let bytes = 0;
  for (const whole of lines) {
    const line = clip(whole.replace(/[^\P{Cc}\t]/gu, " "), MAX_LINE_CHARACTERS);
    bytes += Buffer.byteLength(line) + 6;
    if (bytes > maxBytes && numbered.length > 0) break;
    numbered.push(`${startLine + numbered.length} ${line}`);
  }
  const endLine = startLine + numbered.length - 1;
  const reference = places.cite(mirror, { path, startLine, endLine });
  return { text: [reference, ...numbered].join("\n"), endLine };
}
