import type { ToolUseBlock } from "@anthropic-ai/sdk/resources/messages";
import { explain } from "../../runtime/program.ts";
import { define } from "../prompts.ts";
import { startAudit } from "../turn.ts";
import { list } from "./list.ts";
import { log } from "./log.ts";
import { read } from "./read.ts";
import { search } from "./search.ts";
import { mirrorNamed, REPOSITORY, type Reader, type Reading, Refused, textArgument } from "./tool.ts";

const facts: Reader = {
  definition: define("facts", "Gives all the facts of a repository that has only a line in the dossier.", REPOSITORY),

  async run(input, { dossier }) {
    const mirror = mirrorNamed(textArgument(input, "repository"), dossier.mirrors);
    return Object.values(dossier.statements.get(mirror) ?? {}).join("\n");
  },
};

export const READERS = { list, search, read, log, facts };

export async function useTool(
  call: Pick<ToolUseBlock, "name" | "input">,
  reading: Reading,
  mayRun: boolean,
): Promise<{ content: string; is_error: boolean }> {
  const finishAudit = startAudit(reading.turn, call);
  try {
    const tool = Object.values(READERS).find(({ definition }) => definition.name === call.name);
    if (!tool) throw new Refused("There is no such tool.");
    if (!mayRun) throw new Refused("There is no room for this call.");
    const content = await tool.run(call.input, reading);
    finishAudit(`gave ${Buffer.byteLength(content)} bytes`);
    reading.results.push(content);
    return { content, is_error: false };
  } catch (error) {
    finishAudit(`${error instanceof Refused ? "refused" : "failed"}: ${explain(error)}`);
    return { content: error instanceof Refused ? error.message : "The repository could not be read.", is_error: true };
  }
}
