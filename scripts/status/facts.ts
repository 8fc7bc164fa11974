/** What a box says about itself. The edge may have been broken into, so all of it is bounded and parsed. */
import type { Readable } from "node:stream";
import type { Login } from "../../infra/boxes/login.ts";
import { shellQuoted, shipped } from "../../infra/files.ts";
import { streamFrom } from "../stack/stream.ts";

export interface Fact {
  succeeded: boolean;
  output: string;
}

export type Facts = Map<string, Fact>;

const MAX_CHARACTERS = 1_000_000;
const DEADLINE_MS = 300_000;

function parseFacts(printed: string): Facts {
  const facts: Facts = new Map();
  for (const [, name = "", status, output = ""] of printed.matchAll(/^(\w+) (\d+) ([\w+/=]*)$/gm)) {
    facts.set(name, { succeeded: status === "0", output: Buffer.from(output, "base64").toString() });
  }
  return facts;
}

async function boundedText(stream: Readable | null): Promise<string> {
  let text = "";
  for await (const piece of stream?.setEncoding("utf8") ?? []) {
    text += piece;
    if (text.length > MAX_CHARACTERS) throw new Error("It printed far more than its facts.");
  }
  return text;
}

/** Each wanted fact is the name of a function in facts.sh, followed by its arguments. */
export async function gatherFacts(login: Login, wanted: string[]): Promise<Facts> {
  let [printed, complaint] = ["", ""];
  const command = `sudo -n bash -s -- ${wanted.map(shellQuoted).join(" ")}`;
  const status = await streamFrom(login, command, { timeout: DEADLINE_MS }, async ({ stdin, stdout, stderr }) => {
    stdin?.on("error", () => {}).end(shipped("scripts/status/facts.sh"));
    [printed, complaint] = await Promise.all([boundedText(stdout), boundedText(stderr)]);
  });
  if (status !== 0 && !printed) throw new Error(complaint.trim() || "It did not answer in time.");
  return parseFacts(printed);
}
