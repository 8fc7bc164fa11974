import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { githubUser, text, withoutBlanks } from "../../agent/profile/values.ts";
import { explain } from "../../agent/runtime/program.ts";
import { ROOT } from "../../infra/package/root.ts";
import type { Conversation } from "./conversation.ts";
import { type Draft, draftFromGitHub, draftFromResume } from "./draft.ts";
import { isUntouchedExample, removeIfUntouched, replaceFile, textIn } from "./files.ts";
import type { Given } from "./given.ts";
import { parser } from "./values.ts";

const SCHEMA = "profile.schema.json";
const TIME_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;
const HEADING = `# yaml-language-server: $schema=${SCHEMA}
# Everything here, and every Markdown file beside it, is public. doorman's docs/profile.md lists every key.
`;

export function hasOwnProfile(path: string): boolean {
  if (!existsSync(path)) return false;
  if (!statSync(path).isDirectory()) return true;
  return readdirSync(path).some(
    (name) => /^(profile\.ya?ml|r[eé]sum[eé]\.json)$/i.test(name.normalize()) && !isUntouchedExample(join(path, name)),
  );
}

export function canDraft({ github, resume, name, headline }: Given["draft"]): boolean {
  return Boolean(github || resume || (name && headline));
}

async function askForSource(given: Given["draft"], talk: Conversation): Promise<Given["draft"]> {
  const source = await talk.choose("What shall your public profile be drafted from?", {
    github: "A GitHub user",
    resume: "A JSON Resume",
    typed: "Just a name and a headline",
  });
  if (source === "github") return { ...given, github: await talk.line("GitHub user", parser("It", githubUser)) };
  if (source === "resume") return { ...given, resume: await talk.line("Path of the résumé", draftFromResume) };
  const name = await talk.line("Your name", parser("It", text), given.name);
  return { ...given, name, headline: await talk.line("One line on what you do", parser("It", text), given.headline) };
}

async function draftOf(given: Given["draft"], githubApiUrl: string, talk: Conversation): Promise<Draft> {
  const { github, resume, name, headline } = canDraft(given) ? given : await askForSource(given, talk);
  let base = resume ?? {};
  if (github && !resume) {
    talk.say(`Reading ${github}'s page on GitHub.`);
    try {
      base = await draftFromGitHub(githubApiUrl, github);
    } catch (error) {
      if (!talk.interactive) throw error;
      talk.warn(explain(error));
      return draftOf({ ...given, github: undefined }, githubApiUrl, talk);
    }
  }
  return { ...base, ...(github && { github }), ...(name && { name }), ...(headline && { headline }) };
}

/** profile.yaml comes last: until it is there, the next run drafts again. */
function write(folder: string, { name, headline, ...others }: Draft): void {
  removeIfUntouched(join(folder, "about.md"));
  if (!existsSync(join(folder, SCHEMA)))
    replaceFile(join(folder, SCHEMA), `${textIn(join(ROOT, "profile", SCHEMA))}\n`);
  const keys = withoutBlanks({ name, headline, timeZone: TIME_ZONE, ...others });
  replaceFile(join(folder, "profile.yaml"), HEADING + stringify(keys, { lineWidth: 0 }));
}

export async function ensureProfile(
  folder: string,
  given: Given,
  githubApiUrl: string,
  talk: Conversation,
): Promise<void> {
  if (hasOwnProfile(folder)) return talk.say(`Your profile in ${folder} stays as it is.`);
  const { remarks = [], ...draft } = await draftOf(given.draft, githubApiUrl, talk);
  write(folder, draft);
  for (const remark of remarks) talk.warn(remark);
  talk.say(`Drafted your profile in ${folder}. All of it will be public, so read it before you deploy.`);
  talk.say(`Calls are offered in office hours in ${TIME_ZONE}, this computer's time zone. Its timeZone changes that.`);
  if (!draft.github) talk.warn("It names no code to answer from yet. Add github or repos to profile.yaml.");
}
