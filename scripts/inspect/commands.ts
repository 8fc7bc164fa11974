import { Command } from "commander";

export interface InspectOptions {
  rev?: string;
  json?: boolean;
}

function inspecting(name: string): Command {
  return new Command(name)
    .argument("<repo>", "a local path, a URL, or owner/name on GitHub")
    .option("--rev <COMMIT>", "a commit, tag or branch; by default the newest commit")
    .option("--json", "print JSON");
}

export const factsCommand = inspecting("facts")
  .description("Show what the doorman will say about a repository.")
  .action(async (repo: string, options: InspectOptions) => (await import("./facts.ts")).showFacts(repo, options));

export const searchCommand = inspecting("search")
  .description("Show the lines that the doorman finds for a question.")
  .argument("<question>", "a question in plain words, in quotes")
  .action(async (repo: string, question: string, options: InspectOptions) =>
    (await import("./search.ts")).showSearch(repo, question, options),
  );
