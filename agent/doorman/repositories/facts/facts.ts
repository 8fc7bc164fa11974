import { isAuthored } from "../authored.ts";
import { git, listFiles, type Snapshot } from "../git.ts";
import { type CiConfig, findCi } from "./ci.ts";
import { type LanguageShare, measureLanguages } from "./languages.ts";
import { countTests, type Tests } from "./tests.ts";

/** What code can say for certain about one commit. The model explains these and computes nothing. */
export interface Facts {
  commit: string;
  committedOn: string;
  languages: LanguageShare[];
  tests: Tests;
  ci: CiConfig[];
}

export async function computeFacts(snapshot: Snapshot): Promise<Facts> {
  const { gitDir, commit } = snapshot;
  const files = (await listFiles(snapshot)).filter(isAuthored);
  return {
    commit,
    committedOn: await git(["--git-dir", gitDir, "log", "-1", "--no-show-signature", "--format=%cs", commit]),
    languages: measureLanguages(files),
    tests: await countTests(gitDir, files),
    ci: await findCi(gitDir, files),
  };
}
