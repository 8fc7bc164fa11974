import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { record } from "../../../rehearsal/support/history.ts";
import { gitIn, scratch } from "../../../rehearsal/support/scratch.ts";
import { LIMITS } from "../clone.ts";
import { headOf } from "../git.ts";
import { computeHistory } from "./compute.ts";
import { authorship, commitLog } from "./lookup.ts";
import { describeHistory } from "./statements.ts";

const [ADA, BOB, EVE] = ["Ada Example <ada@example.com>", "Bob Stone <bstone@example.org>", "Eve <eve@example.org>"];
const BOT = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>";
const times = (count, by, rest = {}) => Array.from({ length: count }, () => ({ by, ...rest }));
const withHelpOf = (signature) => ({ message: `Pair\n\nCo-authored-by: ${signature}` });

async function pastOf(folder, identities = ["ada@example.com"], exclude = undefined) {
  const snapshot = { ...(await headOf(folder)), exclude };
  return { ...snapshot, ...(await computeHistory(snapshot, snapshot, identities, scratch(), LIMITS)) };
}

const assistant = withHelpOf("Claude <noreply@anthropic.com>");
const ROLES = {
  "nine in ten": [[times(9, ADA), times(1, BOB)], "author", 9, 0],
  "just under that": [[times(17, ADA), times(2, BOB)], "main author", 17, 0],
  "the most of anyone": [[times(3, ADA), times(2, BOB), times(2, EVE)], "main author", 3, 0],
  "a tie": [[times(2, ADA), times(2, BOB)], "contributor", 2, 0],
  "a rival with two names and two addresses": [
    [times(4, ADA), times(2, BOB), times(2, "bob <bob@home.example>"), times(1, "Bob Stone <bob@home.example>")],
    "contributor",
    4,
    0,
  ],
  "no match": [[times(2, BOB)], "unknown", 0, 0],
  "busy bots": [[times(1, ADA), times(5, BOT), times(2, "Renovate Bot <bot@renovateapp.com>")], "author", 1, 7],
  "a person whose name ends like a bot's": [
    [times(1, ADA), times(2, "Jo Talbot <talbot@x.example>")],
    "contributor",
    1,
    0,
  ],
  "an assistant that signs every commit": [[times(2, ADA, assistant), times(1, BOB, assistant)], "main author", 2, 0],
  "co-authoring, once a commit": [
    [times(1, BOB, withHelpOf(ADA)), times(1, ADA, withHelpOf(ADA)), times(1, BOT, withHelpOf(ADA))],
    "author",
    3,
    0,
  ],
  "a co-author in the middle of a squash": [
    [times(2, BOB), times(1, BOB, { message: `All\n\n* One\n\nco-authored-by: ${ADA}\n\n* Two` })],
    "contributor",
    1,
    0,
  ],
};

for (const [name, [changes, ...wanted]] of Object.entries(ROLES)) {
  test(`the role with ${name}`, async () => {
    const { history } = await pastOf(record(changes.flat()));
    assert.deepEqual([history.role, history.ownCommits, history.botCommits], wanted);
    assert.equal(history.commits, changes.flat().length);
  });
}

test("an identity is a whole name or address in any case, and a no-reply address has two forms", async () => {
  const folder = record(
    ["Zoe\u0308 Ray <z@a.example>", "z <ZOE@b.example>", "z <12+zoe@users.noreply.github.com>"]
      .concat("Zoë Rayner <mazoe@b.example>", "x <12+zoey@users.noreply.github.com>")
      .map((by) => ({ by })),
  );
  for (const identity of ["zoë  ray", "zoe@b.example", "Zoe@users.noreply.github.com", "Anyone <zoe@b.example>"])
    assert.equal((await pastOf(folder, [identity])).history.ownCommits, 1, identity);
});

test("the committed .mailmap joins authors and co-authors, whichever address the owner gives", async () => {
  const old = "al <al@old.example>";
  const mailmap = `${ADA} <al@old.example>\n${ADA} <unused@old.example>\n`;
  const folder = record([{ by: old }, { by: BOB, ...withHelpOf(old) }, { by: ADA, files: { ".mailmap": mailmap } }]);
  writeFileSync(join(folder, ".mailmap"), `${BOB} <al@old.example>\n`);
  gitIn(folder, "config", "mailmap.file", join(folder, ".mailmap"));
  for (const identity of ["ada@example.com", "al@old.example", "unused@old.example", "Ada Example", "al"])
    assert.equal((await pastOf(folder, [identity])).history.ownCommits, 3, identity);
});

test("dates, folders, languages and the latest commits are of the owner's commits, without merges", async () => {
  const folder = record([
    { by: BOB, at: "2019-01-01T12:00+00:00", files: { "core/a.rs": "1" } },
    { by: ADA, at: "2021-03-31T23:30-08:00", message: "Start", files: { "api/é.py": "1", "api/b.py": "", "x.go": "" } },
    { by: ADA, at: "2022-05-02T12:00+00:00", message: "Newest", files: { "api/é.py": "2", "vendor/a.c": "" } },
    { by: ADA, at: "2022-05-01T12:00+00:00", message: "Picked\nlater\n\nWhy", files: { "web/a.ts": "" } },
  ]);
  const merge = gitIn(folder, "commit-tree", "-p", "HEAD", "-p", "HEAD~", "-m", "Merge", "HEAD^{tree}");
  gitIn(folder, "update-ref", "HEAD", merge);
  gitIn(folder, "config", "log.showRoot", "false");
  const { history } = await pastOf(folder, ["ada@example.com", "example@example.com"]);
  assert.deepEqual([history.commits, history.months], [4, { "2021-03": 1, "2022-05": 2 }]);
  assert.deepEqual(describeHistory("shop", history, "Ada"), {
    role: "Ada is the main author of shop: 3 of 4 commits, 2021-03-31 to 2022-05-02.",
    work: "Ada's commits to shop touched Python (2), TypeScript (1), Go (1); api/ (2), web/ (1).",
    latest: `Ada's latest in shop: 2022-05-02 "Newest"; 2022-05-01 "Picked later"; 2021-03-31 "Start".`,
  });
});

test("a history that is cut short claims nothing and denies nothing", async () => {
  const shallow = scratch();
  gitIn(shallow, "clone", "--depth=2", `file://${record([...times(5, BOB), ...times(2, ADA)])}`, ".");
  const past = await pastOf(shallow);
  assert.deepEqual([past.history.role, past.history.complete, past.history.first], ["unknown", false, undefined]);
  assert.deepEqual(
    (await commitLog(past, { path: "notes.txt" })).map(({ byOwner }) => byOwner),
    [undefined],
  );
  assert.deepEqual(await authorship(past, { path: "notes.txt", startLine: 1, endLine: 1 }), ["unknown"]);
  assert.equal((await pastOf(shallow, ["nobody"])).likely, undefined);
});

test("without a match, the people most like the owner are suggested, and no bot", async () => {
  const folder = record([...times(9, BOT), ...times(3, BOB), { by: "aexample <ada.e@work.example>" }, { by: EVE }]);
  assert.deepEqual((await pastOf(folder, ["Ada Example"])).likely, ["aexample <ada.e@work.example>", BOB, EVE]);
  assert.equal((await pastOf(folder, [])).likely, undefined);
});

test("the log is searched by path, words and owner, and is bounded", async () => {
  const past = await pastOf(
    record([
      { by: ADA, message: "Retry failed payments", files: { "pay/a.py": "1" } },
      { by: BOB, message: "Log failed payments", files: { "payroll/a.py": "1" } },
      { by: BOB, message: "Nothing", files: {} },
      ...times(30, BOB),
    ]),
  );
  const subjects = async (query) => (await commitLog(past, query)).map(({ subject }) => subject);
  assert.deepEqual(await subjects({ words: "PAYMENTS failed" }), ["Log failed payments", "Retry failed payments"]);
  assert.deepEqual(await subjects({ path: "./pay/" }), ["Retry failed payments"]);
  assert.deepEqual(await subjects({ ownerOnly: true }), ["Retry failed payments"]);
  assert.equal((await subjects({})).length, 20);
});

test("the log holds no one's name or address, no secret and nothing of what is excluded", async () => {
  const said = {
    "Apply the patch from bob stone": "Apply the patch from …",
    "Fix Bob's bug (thanks bstone)": "Fix …'s bug (thanks …)",
    "Mail <eve@example.org> and @someone, thanks Laura": "Mail … and …, thanks …",
    "vary@0.1.0": "vary@0.1.0",
    "Use @types/node@22.x, react@next and checkout@v4": "Use @types/node@22.x, react@next and checkout@v4",
    "Mail li@163.com, li@mail.163.com and jo@müller.de": "Mail … and …",
    "Mark the stone tests, and mark them slow": "Mark the stone tests, and mark them slow",
    [`Use ${["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_")}`]: "(withheld)",
  };
  const changes = [
    { by: "Mark Twain <m@example.org>", files: { "a.py": "", "clients/acme.py": "" }, message: "Bill Acme" },
    { by: EVE, files: { "clients/acme.py": null }, message: "Drop Acme" },
    { by: BOB, message: "Tidy" },
    { by: ADA, files: { "clients/acme.go": "" }, message: "Port Acme" },
    ...Object.keys(said).map((message) => ({ by: ADA, message })),
  ];
  const past = await pastOf(record(changes), undefined, ["clients/"]);
  assert.deepEqual((await commitLog(past)).map(({ subject }) => subject).reverse(), [
    "(withheld)",
    "Tidy",
    ...Object.values(said),
  ]);
  const written = [past.logFile, past.sharesFile].map((file) => readFileSync(file, "utf8"));
  assert.doesNotMatch(
    written.join() + JSON.stringify(past.history),
    /acme|clients|"Go"|bob|eve|ghp_|@(example|someone|163|mail|müller)/i,
  );
});

test("a line is its last author's, whoever indented, moved or reformatted it", async () => {
  const lines = ["total = price_of(basket)", "charge(customer, 'total')", "send_receipt(customer)"];
  const text = (some, indent = "") => some.map((line) => `${indent}${line}\n`).join("");
  const folder = record([
    { by: BOB, files: { "a.py": text(lines.slice(0, 2)) } },
    { by: ADA, files: { "a.py": text(lines) } },
    { by: ADA, files: { "a.py": null, "b.py": text(lines) } },
    { by: ADA, files: { "b.py": text(lines, "  ") } },
    { by: ADA, files: { "b.py": text(lines, "  ").replaceAll("'", '"') } },
  ]);
  const ignored = `# Quotes\n${gitIn(folder, "rev-parse", "HEAD")}\n${"1".repeat(40)}\n`;
  record([{ by: ADA, files: { ".git-blame-ignore-revs": ignored } }], folder);
  const past = await pastOf(folder);
  assert.deepEqual(await authorship(past, { path: "b.py", startLine: 1, endLine: 3 }), ["other", "other", "owner"]);
  assert.deepEqual(await authorship(past, { path: "gone.py", startLine: 1, endLine: 1 }), ["unknown"]);
});
