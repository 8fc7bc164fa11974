import { factStatements } from "../answers/statements.ts";
import { define, mirrorNamed, type ReadOnlyTool, textArgument } from "./tool.ts";

export const facts: ReadOnlyTool = {
  definition: define(
    "facts",
    "Gives a repository's computed facts: languages, tests, CI, dependencies and layout.",
    {},
    [],
  ),

  async run(input, { knowledge, evidence }) {
    return factStatements(mirrorNamed(textArgument(input, "repository"), knowledge.mirrors), evidence).join("\n");
  },
};
