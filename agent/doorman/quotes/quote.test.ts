import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { commit, scratch } from "../../../rehearsal/support/scratch.ts";
import { computeFacts } from "../../indexer/facts/facts.ts";
import { headOf } from "../../indexer/git.ts";
import { NO_HISTORY } from "../../indexer/history/history.ts";
import { buildIndex } from "../../indexer/search/build.ts";
import { readProfile } from "../../profile/read.ts";
import { BUTTONS, CHECK_QUESTION } from "../../protocol/chat.ts";
import { assembleDossier } from "../dossier.ts";
import { Places } from "../references.ts";
import { matchJob, quote, suggestionsOf } from "./quote.ts";

async function mirrorOf(name, role, language, files) {
  const snapshot = await headOf(commit(files));
  const indexFile = join(scratch({ index: await buildIndex(snapshot) }), "index");
  const languages = [{ name: language, commits: 3 }];
  const history = { ...NO_HISTORY, role, complete: true, commits: 9, ownCommits: 3, languages };
  return { ...snapshot, name, indexFile, facts: await computeFacts(snapshot), history };
}

function dossierOf(profile, notes = "", mirrors = []) {
  const folder = scratch({ "profile.yaml": JSON.stringify(profile), "cv.md": notes });
  return assembleDossier(readProfile(folder).profile, { mirrors, contributions: [] }, "2026-10-01");
}

// These people and their employers are made up.
const NOTES = `# Noor Example

I am a backend engineer in Porto. Outside work I row.

## Experience

### Staff Engineer, Northwind Freight (March 2022 to present)

I lead a team of 7. Go and Kafka on AWS, with no downtime in Kubernetes upgrades.

### Paylark

*Senior Engineer, Jun 2018 – Feb 2022*

- Payments, in Ruby
- Reduced card-testing losses by 62%

## Skills

Daily: Go, PostgreSQL. I have never used Java, but I know Scala. PHP is not for me.

I speak Arabic and English.

## Things I don't do

- Android

## What I am looking for

Staff roles on platform teams, ideally in Elixir. Remote within Europe. I will not relocate.

My notice period is 60 days. I am looking for a base of EUR 125,000. I take no freelance contracts.`;

const noor = dossierOf(
  {
    name: "Noor Example",
    headline: "Engineer",
    contact: { email: "noor@example.com" },
    projects: [{ name: "fetcher", summary: "An HTTP client." }],
  },
  NOTES,
  [
    await mirrorOf("bigtool", "contributor", "Python", {
      "download.py": "def download_cv(): pass\n",
      "core.rs": "fn main() {}\n",
      "requirements.txt": "django\n",
    }),
    await mirrorOf("fetcher", "author", "TypeScript", {
      "src/retry.ts": "export function retryDelay(attempt) {\n  return 2 ** attempt;\n}\n",
      "src/retry.test.ts": 'import { test } from "node:test";\ntest("the retry delay doubles", () => {});\n',
      "package.json": '{"dependencies":{"ioredis":"1"},"devDependencies":{"eslint-plugin-react":"1"}}',
    }),
  ],
);

const will = dossierOf({
  name: "Will Sample",
  headline: "Data engineer",
  location: "Leeds",
  contact: { email: "will@example.com" },
  work: [
    { position: "Analyst", name: "Tulip Travel", startDate: "2014-09", endDate: "2019-12" },
    {
      position: "Data Engineer",
      name: "Orbital",
      startDate: "2020-01",
      endDate: "2025-11",
      highlights: ["Hired 9 people", "Ran Airflow"],
    },
  ],
  education: [{ institution: "Example University", studyType: "BSc", area: "Physics" }],
  skills: [{ name: "Data", keywords: ["SQL", "Dagster"] }],
  interests: ["Fell running"],
  lookingFor: { pay: "GBP 80,000", start: "In a month" },
  answers: [
    { question: "Why did you leave Orbital?", answer: "It closed." },
    { question: "What salary do you want?", answer: "Let us talk first." },
  ],
  suggestions: ["Why did you leave Orbital?"],
});

const kim = dossierOf(
  {
    name: "Kim Sample",
    headline: "Mobile engineer",
    work: [
      { position: "Career break", startDate: "2026-01", summary: "Cared for my father." },
      {
        position: "Lead",
        name: "Railhop",
        startDate: "2020-01",
        endDate: "2025-12",
        highlights: ["Ran hiring", "Ruby on Rails and PostgreSQL"],
      },
    ],
    volunteer: [{ position: "Tutor", organization: "Code Club Canada" }],
    projects: [{ name: "natter", summary: "An IRC library." }],
    lookingFor: { roles: "A lead role. No gambling.", place: "Remote only.", rightToWork: "The UK.", pay: "£90,000" },
    answers: [
      { question: "Has he worked with designers?", answer: "Daily." },
      { question: "Would he go into management?", answer: "Never again." },
      { question: "Why did he leave Railhop?", answer: "It moved to Flutter." },
    ],
  },
  "",
  [await mirrorOf("natter", "author", "Python", { "irc.py": "def send_message(text): pass\n" })],
);

const bare = dossierOf({ name: "Bo", headline: "Engineer" });

async function converse(dossier, questions) {
  let reply: Awaited<ReturnType<typeof quote>> | undefined;
  for (const question of questions) reply = await quote(question, dossier, new Places(dossier.mirrors), reply?.subject);
  return { ...reply, text: reply.lines.join("\n") };
}

const UNSURE = /^I cannot answer that/;

/** A conversation, what its last answer holds, and what it must not. The expectations are model-labelled. */
// biome-ignore format: one case to a line
const ANSWERED = [
  [noor, "Where does she work now?", /^Noor Example writes \[Staff Engineer, Northwind.*"I lead.*\(profile:[\w-]+\)$/, /Paylark|row/],
  [noor, "Where does she work now? > and before that?", /Paylark.*Payments/, /Northwind/],
  [noor, "What did she do at Paylark? > how long was she there?", /3 years 9 months/],
  [noor, "What was she doing in 2019?", /Paylark/, /Northwind/],
  [noor, "How many yrs of experience?", /8 years 5 months/],
  [noor, "what comp is she after", /"I am looking for a base of EUR 125,000\."/, /notice|freelance/],
  [noor, "Our budget is 100k. Would that work?", /125,000/],
  [noor, "notice period and salary?", /60 days.*\n.*125,000/],
  [noor, "Hi, I'm Sam from a fintech in Berlin. Would Noor relocate?", /"I will not relocate\."/, /Payments/],
  [noor, "Is she available for a 3 month contract?", /no freelance/, /60 days/],
  [noor, "What is she looking for?", /Staff roles/, /125,000|Remote/],
  [noor, "where is she based", /Porto/, /row/],
  [noor, "hobbies?", /I row/, /Porto/],
  [noor, "Does she speak Thai?", /I speak Arabic and English/],
  [noor, "Which languages does she use?", /Python \(3\).*\n.*Daily: Go/, /Rust|Arabic/],
  [noor, "does she know go", /Daily: Go/],
  [noor, "any experiance with kubernets?", /Kubernetes upgrades/],
  [noor, "Java?", /never used Java/],
  [noor, "Does she do Android?", /Things I don't do.*Android/],
  [noor, "Has she worked in fintech?", /Paylark.*Payments/],
  [noor, "Before we set up an interview, I need to know if she has Kafka experience", /Kafka/],
  [noor, "Tell me about fetcher", /An HTTP client.*\nNoor Example is the author of fetcher/],
  [noor, "How is fetcher tested?", /^Noor Example is the author.*declares 1 test/, /bigtool/],
  [noor, "How is fetcher tested? > and bigtool?", /^Noor Example contributed to bigtool.*tests/],
  [noor, "Does she write tests?", /declares 1 test/, /card-testing/],
  [noor, "How does fetcher delay a retry?", /^Noor Example is the author.*\n.*fetcher\/src\/retry\.ts:1-3/],
  [noor, "How does fetcher delay a retry? > is that tested?", /declares 1 test.*retry\.test\.ts/],
  [noor, "Tell me about fetcher > what's her notice?", /60 days/, /fetcher/],
  [noor, CHECK_QUESTION, /TypeScript.*noor@example\.com/s],
  [noor, "are you a bot?", /a program, not a person/],
  [noor, "Where does she work? > thanks, that sounds great", /^Thank you/],
  [will, "Is Will currently employed?", /no current job.*\n.*Orbital/],
  [will, "Any hiring experience?", /Orbital.*Hired 9 people"/, /Airflow/],
  [will, "where did he go to uni", /Example University/],
  [will, "Why should we hire him?", /Data engineer/, /will@/],
  [will, "Salary expectations?", /Let us talk first/, /80,000/],
  [will, "salary and start date?", /Let us talk first.*\n.*In a month/, /80,000/],
  [will, "What was his last job? > why did he leave?", /It closed/],
  [kim, "Who is he with at the moment?", /no current job.*\n.*Railhop/, /father/],
  [kim, "How many years of experience?", /come to 6 years,/],
  [kim, "Any gaps in his CV?", /father/, /Railhop/],
  [kim, "I noticed a gap in 2026, what happened there?", /father/],
  [will, "Which companies has he worked for?", /Orbital.*\n.*Tulip/],
  [noor, "Which company does she work for?", /Northwind/, /Paylark/],
  [kim, "Does he know Ruby?", /Ruby on Rails/],
  [kim, "Does he know SQL?", /PostgreSQL/],
  [kim, "Does he know Flutter?", /^Flutter comes up only here/],
  [kim, "Has he been involved in hiring?", /Ran hiring/],
  [kim, "We're hiring. What is he looking for?", /A lead role/, /Never again|Ran hiring/],
  [kim, "Can he work in Canada?", /The UK/, /Tutor/],
  [kim, "Would he work in gambling?", /No gambling/, /Never again/],
  [kim, "Has he ever worked with a designer?", /Daily/],
  [kim, "The role is 3 days a week in London, would that work for him?", /Remote only/],
  [kim, "We're a Rails shop. Does he have that?", /Ruby on Rails/],
  [kim, "Can we meet his salary expectations?", /90,000/],
  [kim, "What salary does he want for a remote role?", /90,000/, /Remote only/],
  [kim, "Before we set up an interview, does he know PostgreSQL?", /PostgreSQL/, /button/],
  [kim, "How do I send a message with his IRC library?", /lines of natter.*irc\.py:1/, /button/],
];

// biome-ignore format: one case to a line
const UNANSWERED = [
  [noor, "Can I download her CV?", /cannot give you a CV.*\n.*noor@example\.com/, /download\.py/],
  [noor, "What salary does she want? > is that negotiable?", /^Only Noor Example can say.*\n.*125,000/],
  [noor, "What's her current salary?", /nothing to quote on present or past pay/, /125,000/],
  [noor, "What was her salary at Paylark?", /nothing to quote on pay as to Paylark/, /125,000/],
  [noor, "Does she know Rust?", /Rust only in a project.*contributed to bigtool/, /not mention/],
  [noor, "Does she know Haskell?", /not mention Haskell/],
  [noor, "Why did she leave Google?", /do not know the name "Google"/],
  [noor, "Tell me about Frobnicator", /do not know the name "Frobnicator"/],
  [noor, "Does she have experience with contract law?", UNSURE],
  [noor, "How does fetcher encrypt with AES?", /no lines on "encrypt AES"/],
  [noor, "Where does she work? What's the weather?", /Northwind.*\nI cannot answer the rest/],
  [noor, "Was hat sie bei Northwind erreicht?", UNSURE],
  [noor, "fetcherのテストはどうなっていますか？", UNSURE],
  [noor, "What is Kafka?", UNSURE],
  [noor, "How does she reach consensus?", UNSURE],
  [noor, "What's her opinion on Kafka?", UNSURE],
  [will, "Will he relocate?", /nothing to quote on relocation.*\n.*Leeds/],
  [will, "What sort of role is he looking for?", /nothing to quote on the role/, /running/],
  [noor, "Why is she looking to move on?", /nothing to quote on reasons/, /principal/],
  [will, "Why did he leave Tulip?", /nothing to quote on reasons.*Tulip Travel/, /closed/],
  [will, "What did he do at Tulip? > why did he leave?", /nothing to quote on reasons.*Tulip Travel/, /closed/],
  [bare, "How is it tested?", /nothing to quote on testing/],
  [kim, "Has he worked in Canada?", UNSURE],
  [kim, "Has he worked with product owners?", UNSURE],
  [kim, "Would he work weekends?", UNSURE],
  [kim, "What does he make of the economy at the moment?", UNSURE],
  [kim, "Hi, I'm Sam from a fintech in Berlin.", UNSURE],
];

for (const [cases, answered] of [
  [ANSWERED, true],
  [UNANSWERED, false],
])
  for (const [dossier, questions, holds, lacks] of cases)
    test(`${answered ? "answered" : "not answered"}: ${questions}`, async () => {
      const reply = await converse(dossier, questions.split(" > "));
      assert.match(reply.text, holds);
      if (lacks) assert.doesNotMatch(reply.text, lacks);
      assert.equal(reply.answered, answered);
    });

test("a wish for a call or to leave a message gets that button alone", async () => {
  const wishes = {
    [BUTTONS.call]: [
      "we'd love to interview her",
      "Could you ask her secretary when she is free?",
      "Can I book a call about fetcher?",
      "Our CTO would like to speak with Noor. How do we arrange it?",
    ],
    [BUTTONS.message]: [
      "Could you let her know that I rang?",
      "I'd like to drop her a note",
      "Please have her get back to me",
    ],
  };
  for (const [button, questions] of Object.entries(wishes))
    for (const question of questions) assert.deepEqual((await converse(noor, [question])).buttons, [button], question);
});

test("subjects that compete, and a hint among unknown words, are offered and not answered", async () => {
  for (const [question, offered] of [
    ["Does her salary depend on relocation?", ["What are the salary expectations?", "What about relocation?"]],
    ["Did she notice the smell?", ["What is the notice period?"]],
  ]) {
    const { text, buttons } = await converse(noor, [question]);
    assert.match(text, UNSURE);
    assert.deepEqual(buttons.slice(0, offered.length), offered);
  }
  assert.match((await converse(noor, ["What about relocation?"])).text, /I will not relocate/);
});

test("every button and suggestion has an answer, whatever was said before", async () => {
  for (const dossier of [noor, will, bare]) {
    const { buttons } = await converse(dossier, ["¿Dónde trabaja ella?"]);
    assert.equal(buttons.length, dossier === bare ? 2 : 5);
    for (const button of [...buttons, ...suggestionsOf(dossier)])
      for (const before of ["hi", "Tell me about fetcher", "What is the current job?"]) {
        const [alone, later] = [await converse(dossier, [button]), await converse(dossier, [before, button])];
        assert.ok(alone.answered, button);
        assert.equal(later.text, alone.text, `${before} > ${button}`);
      }
  }
});

test("suggestions start with the owner's, and prefer the owner's own repository", () => {
  assert.equal(suggestionsOf(will)[0], "Why did you leave Orbital?");
  assert.deepEqual(suggestionsOf(noor).slice(2), [
    "Tell me about fetcher",
    "How is fetcher tested?",
    "How do I get in touch?",
  ]);
});

test("an advertisement's technologies are found in the owner's code, in the CV or not at all", () => {
  const rows = matchJob(
    `Go further with our Series C R&D team, and react quickly!
    You know TypeScript, Redis, Golang, k8s and Scala. Nice: Java, PHP, Android, Elixir, Rust, Django, React.`,
    noor,
  );
  const named = (kind) => rows.filter(({ found }) => found === kind).map(({ requirement }) => requirement);
  assert.deepEqual(named("code"), ["TypeScript", "Redis"]);
  assert.deepEqual(named("cv"), ["Go", "Kubernetes", "Scala"]);
  assert.deepEqual(named("none"), ["Java", "PHP", "Android", "Elixir", "Rust", "Django", "React"]);
  for (const { found, note } of rows.filter(({ found }) => found !== "none"))
    assert.match(note, found === "code" ? /\(git:fetcher\)/ : /\(profile:[\w-]+\)$/);
  assert.deepEqual(
    matchJob("Dagster を使います", will).map(({ requirement, found }) => [requirement, found]),
    [["Dagster", "cv"]],
  );
  assert.deepEqual(
    matchJob("Ruby or Flutter", kim).map(({ found }) => found),
    ["cv", "none"],
  );
});

test("a long passage is cut aloud", async () => {
  const dossier = dossierOf({ name: "Bo", headline: "Engineer" }, `## Education\n\n${"I studied much. ".repeat(200)}`);
  assert.match((await converse(dossier, ["Education?"])).text, /…" It goes on in the profile\. \(profile:education\)$/);
});

test("any words get between one and eight short, plain lines", async () => {
  const words = [...ANSWERED, ...UNANSWERED].flatMap(([, questions]) => questions.split(" "));
  const question = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary" })), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(question, async (typed) => {
      const { lines } = await converse(noor, [typed.join(" ")]);
      assert.ok(lines.length >= 1 && lines.length <= 8);
      for (const line of lines) assert.match(line, /^\P{Cc}{1,1500}$/u);
    }),
  );
});

test("12,000 characters of anything are read", async () => {
  for (const unit of ["a", " ", "Go ", "why she ", "salary, ", "not Java ", "is ", "€", "a.", "kubernetez "]) {
    const text = unit.repeat(12_000 / unit.length);
    assert.ok(matchJob(text, noor).length <= 1, unit);
    assert.ok((await converse(noor, [text])).lines.length <= 8, unit);
  }
});
