import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { readProfile } from "../../agent/profile/read.ts";
import { GitHubStandIn } from "../../rehearsal/support/github.ts";
import { EXAMPLE, scratch } from "../../rehearsal/support/scratch.ts";
import { Conversation } from "./conversation.ts";
import { draftFromGitHub, draftFromResume } from "./draft.ts";
import { ensureProfile } from "./profile.ts";

const github = await new GitHubStandIn().start();
after(() => github.stop());
const [yaml, about] = ["profile.yaml", "about.md"].map((name) => readFileSync(join(EXAMPLE, "profile", name), "utf8"));
const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

async function drafted(files, draft = { name: "Grace", headline: "Admiral" }) {
  const folder = scratch(files);
  await ensureProfile(folder, { draft }, github.url, new Conversation(false));
  return folder;
}

test("only examples that nobody has edited are replaced, whatever git did to their line ends", async () => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const untouched = readProfile(await drafted({ "profile.yaml": crlf(yaml), "about.md": crlf(about) })).profile;
  assert.deepEqual([untouched.name, untouched.notes], ["Grace", []]);

  const ownNote = readProfile(await drafted({ "profile.yaml": yaml, "about.md": "Mine." })).profile;
  assert.deepEqual([ownNote.name, ownNote.notes], ["Grace", [{ title: "about", text: "Mine." }]]);

  for (const own of [{ "profile.yaml": `${yaml}# Mine.\n` }, { "resume.json": "{}" }])
    assert.deepEqual(filesIn(await drafted(own)), own);
});

test("a résumé gives the same profile as it would by itself, and its private parts stay out of the project", async () => {
  const basics = {
    name: "Zoë Null",
    label: "yes: no",
    phone: "+0049301234",
    summary: "Likes tea.",
    location: { address: "1 Private Lane", city: "Köln" },
    profiles: [{ network: "GitHub", username: "@zoe" }],
  };
  const resume = { basics, work: [{ name: "Acme", position: "Engineer" }], references: [{ name: "Private Person" }] };
  const file = join(scratch({ "cv.json": `\ufeff${JSON.stringify(resume)}` }), "cv.json");
  const folder = await drafted({}, { resume: draftFromResume(file) });
  const [draft, original] = [readProfile(folder), readProfile(file)];
  assert.deepEqual({ ...draft.profile, timeZone: undefined, passages: [] }, { ...original.profile, passages: [] });
  assert.equal(draft.github, "zoe");
  assert.doesNotMatch(Object.values(filesIn(folder)).join(), /Private/);
});

test("a GitHub page that is blank, or holds no real address, still gives a valid profile", async () => {
  github.users.set("0123", { blog: "ask me", bio: " " });
  const { profile, github: user } = readProfile(await drafted({}, { github: "0123" }));
  assert.deepEqual([user, profile.name, profile.contact.links], ["0123", "0123", [`${github.url}/0123`]]);
});

test("when GitHub refuses, the error says what else to do", async () => {
  github.remaining = 0;
  await assert.rejects(draftFromGitHub(github.url, "0123"), /rate limit.*draft from a résumé/);
});
