import assert from "node:assert/strict";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { readProfile } from "./read.ts";

const HEAD = "name: Zoë\nheadline: Engineer\n";
const read = (yaml, more = {}) => readProfile(scratch({ "profile.yaml": yaml, ...more }));

function mistakesIn(yaml, more) {
  try {
    read(yaml, more);
  } catch (error) {
    return error.list.map((mistake) => mistake.replace(/^\S*profile.yaml:?/, ""));
  }
  assert.fail("The profile was accepted.");
}

test("a byte order mark, CRLF, decomposed accents and empty keys change nothing", () => {
  const clean = read(HEAD, { "about.md": "Café\nau lait" });
  const saved = (text) => `\ufeff${text.normalize("NFD").replaceAll("\n", "\r\n")}`;
  const messy = read(saved(`${HEAD}contact:\nrepos:\nprojects:\n`), { "about.md": saved("Café\nau lait\n") });
  assert.deepEqual(messy, clean);
  assert.equal(clean.profile.name, "Zoë");
});

test("a no-break space, pasted from a web page, is a space", () => {
  assert.deepEqual(read(HEAD.replaceAll(" ", "\u00a0")), read(HEAD));
});

test("a phone number stays as it was typed", () => {
  for (const phone of ["+4930123456", "0301234567"])
    assert.equal(read(`${HEAD}contact:\n  phone: ${phone}`).profile.contact.phone, phone);
});

test("a repository can be written in each usual way", () => {
  const forms = [
    "ada/shop",
    "ada/shop/",
    "github.com/ada/shop",
    "https://github.com/ada/shop/",
    "https://github.com/ada/shop.git",
    "https://github.com/ada/shop/tree/main/src",
    "git@github.com:ada/shop.git",
  ];
  for (const form of forms) {
    const [{ name, kind, webUrl }] = read(`${HEAD}repos:\n  - ${form}`).repositories;
    assert.deepEqual([name, kind, webUrl], ["shop", "remote", "https://github.com/ada/shop"], form);
  }
  const [local] = read(`${HEAD}repos: [code/shop]`, { "code/shop/a": "" }).repositories;
  assert.deepEqual([local.name, local.kind, local.public], ["shop", "local", false]);
});

test("every mistake is listed with its line", () => {
  const yaml = `name: Zoë\nheadlin: x\ncontact:\n  links: [javascript:alert(1)]\nrepos:\n  - ${["https://me", "token@example.com/a"].join(":")}\n  - ./gone\n`;
  assert.deepEqual(
    mistakesIn(yaml).map((mistake) => mistake.replace(/ \/\S+$/, "")),
    [
      "1: headline is missing",
      "4: contact.links[0] must be a full address that starts with https://",
      "6: repos[0] holds a password or token; only public repositories can be used",
      "7: repos[1] is not owner/name or a URL, and there is no folder",
      "2: headlin is not a key that a profile has. Did you mean headline?",
    ],
  );
});

test("broken YAML, another encoding, a repeated name and oversized notes each name their cause", () => {
  assert.match(mistakesIn(`${HEAD}name: Again`)[0], /^3: Map keys must be unique/);
  assert.match(mistakesIn(Buffer.from(HEAD, "latin1"))[0], /must be a UTF-8 text file/);
  assert.match(mistakesIn(`${HEAD}repos: [a/shop, b/shop]`)[0], /second named shop/);
  assert.match(mistakesIn(HEAD, { "long.md": "word ".repeat(6100) })[0], /The limit is 30000/);
  assert.match(mistakesIn(`${HEAD}contact:\n\temail: a@example.com\n\tphone: 1`)[0], /^4: .*with a tab/);
  assert.match(mistakesIn("")[0], /must hold keys such as name/);
});

test("a GitHub user can be written in each usual way", () => {
  const forms = [
    "ada-l",
    "@ada-l",
    '"@ada-l"',
    "github.com/ada-l",
    "https://www.github.com/ada-l/",
    "https://github.com/ada-l?tab=repositories",
  ];
  for (const form of forms) assert.equal(read(`${HEAD}github: ${form}`).github, "ada-l", form);
  assert.match(mistakesIn(`${HEAD}github: ada/shop`)[0], /^3: github must be a GitHub user.*belongs under repos/);
  assert.match(mistakesIn(`${HEAD}repos: [https://github.com/ada]`)[0], /^3: .*belongs under the profile's key github/);
});

test("null, a bare dash, mailto: and a link without its scheme read as meant", () => {
  const typed =
    "github: ~\ncontact:\n  phone: null\n  email: mailto:z@example.com\n  links:\n    - example.com/z\n    -\n";
  assert.deepEqual(read(HEAD + typed), read(`${HEAD}contact: {email: z@example.com, links: [https://example.com/z]}`));
});

test("a misspelt or misplaced key gets a suggestion, on its own line", () => {
  const cases = [
    ["time_zone: UTC", /^3: time_zone .* Did you mean timeZone\?/],
    ["repositories:\n  - a/b", /^3: .* Did you mean repos\?/],
    ["contact:\n  emial: z@example.com", /^4: contact.emial .* Did you mean email\?/],
    ["email: z@example.com", /^3: .* Did you mean email, indented under contact\?/],
    ["contact:\n  github: zoe", /^4: .* It belongs at the top/],
    ["repos:\n  - source: a/b\n    pubilc: true", /^5: .* Did you mean public\?/],
    ["favourites: tea", /^3: .* The keys here are name, headline,/],
  ];
  for (const [yaml, suggestion] of cases) assert.match(mistakesIn(HEAD + yaml)[0], suggestion);
});

test("text that YAML would misread asks for quotes", () => {
  for (const headline of ["Engineer: networks", "The #1 engineer", "*Engineer*"])
    assert.match(mistakesIn(`name: Zoë\nheadline: ${headline}`)[0], /^2: .*quotes/);
  assert.equal(read("name: Zoë\nheadline: C# engineer # for now").profile.headline, "C# engineer");
});

test("colour codes, control characters, trailing spaces and an empty note change nothing", () => {
  const pasted = read('name: "\\e[32mZoë\\e[0m\\0"\nheadline: Engineer', {
    "a.md": "\x1b[1mOne\x1b[0m \nTwo",
    "b.md": "",
  });
  assert.deepEqual(pasted, read(HEAD, { "a.md": "One\nTwo" }));
});

test("a code fence that was copied with the text is named", () => {
  assert.match(mistakesIn(`\`\`\`yaml\n${HEAD}\`\`\`\n`)[0], /^1: This is a Markdown code fence/);
});

test("a career in profile.yaml has JSON Resume's keys, and short forms", () => {
  const { profile, identities, repositories } = read(`${HEAD}identities: old@example.com
repos: {source: a/b, exclude: secret/}
work:
  - {position: Lead, name: Acme, startDate: March 2021, highlights: Halved costs}
skills: [Go, {name: Data, keywords: [SQL, Kafka]}]
lookingFor: {roles: [Staff, Principal], pay: EUR 100k}
answers: {question: Why leave?, answer: The office closed.}`);
  assert.deepEqual([identities, repositories[0].exclude], [["old@example.com"], ["secret/"]]);
  assert.deepEqual(
    profile.passages.map(({ text }) => text),
    [
      "The office closed.",
      "Zoë: Engineer",
      "Roles: Staff, Principal",
      "Pay: EUR 100k",
      "Lead, Acme (March 2021 to present): Halved costs",
      "Go",
      "Data: SQL, Kafka",
    ],
  );
  assert.match(mistakesIn(`${HEAD}work:\n  - company: Acme`)[0], /^4: .*Did you mean name\?/);
  assert.match(mistakesIn(`${HEAD}lookingFor:\n  salary: much`)[0], /^4: .*Did you mean pay\?/);
  assert.match(mistakesIn(`${HEAD}answers:\n  - question: Why?`)[0], /^4: answers.0..answer is missing/);
});
