/** /projects/NAME/: what it does, the owner's part, and each fact with the lines that show it. */
import type { Mirror } from "../../agent/indexer/catalog.ts";
import type { Purpose } from "../../agent/indexer/facts/ci.ts";
import type { Place } from "../../agent/indexer/git.ts";
import type { History } from "../../agent/indexer/history/history.ts";
import { describeHistory } from "../../agent/indexer/history/statements.ts";
import { permalink } from "../../agent/indexer/permalink.ts";
import { clip } from "../../agent/runtime/text.ts";
import { type Content, type Html, html, joined, link, markup, pairs } from "../html.ts";
import { codeData } from "./data.ts";
import { chatButton, type Edition, type Page, section, terminal } from "./edition.ts";
import { counted, shortAddress } from "./entries.ts";
import { activityPlot, languageBar } from "./plots.ts";
import { type Listed, ownWords, pathOf, roleLine, summaryOf, testCount } from "./projects.ts";

const PURPOSES: Record<Purpose, string> = {
  tests: "Tests",
  coverage: "Coverage",
  lint: "Lints",
  build: "Builds",
  release: "Publishes",
};
const FOLDERS = 6;
const COMMAND_CHARACTERS = 120;

function cite(mirror: Mirror, place: Place): Html {
  const { path, startLine, endLine } = place;
  const lines = `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
  return html` <span class="source">${link(lines, permalink(mirror, place))}</span>`;
}

const lines = (items: Content[]): Html[] => items.map((item) => html`<p class="cited">${item}</p>`);
const line = (item: Content): Content => item && lines([item]);

function commits(mirror: Mirror, owner: string): Content {
  const { history, webUrl } = mirror;
  if (history.role === "unknown") return false;
  const touched = (items: History["folders"], suffix: string): Content =>
    joined(
      items.map(({ name, commits }) => html`<span class="count">${name}${suffix} <small>${commits}</small></span>`),
      " ",
    );
  const page = webUrl && `${webUrl}/${/\/\/bitbucket\.org\//.test(webUrl) ? "commits" : "commit"}/`;
  const latest = history.latest.map(
    ({ id, date, subject }) =>
      html`<p class="commit"><span class="source">${link(id.slice(0, 7), page && page + id)}</span> <span>${subject}</span> <span class="source">${date}</span></p>`,
  );
  return [
    activityPlot(mirror, owner),
    pairs([
      ["By language", touched(history.languages, "")],
      ["By folder", touched(history.folders.slice(0, FOLDERS), "/")],
      ["Latest", latest],
    ]),
  ];
}

function tests(mirror: Mirror): Content {
  const { tests, coverage, lint } = mirror.facts;
  const count = testCount(mirror);
  const uncounted = tests.uncounted.map(({ language, files, example }) => [
    counted(files, `${language} test file`),
    cite(mirror, example),
  ]);
  const tools = (found: typeof lint): Content => lines(found.map((tool) => [tool.name, cite(mirror, tool)]));
  return pairs([
    ["Declared", count && `${count} in ${counted(tests.files, "file")}`],
    ["Written with", tests.frameworks.join(", ")],
    ["Examples", lines(tests.examples.slice(0, 2).map((place) => cite(mirror, place)))],
    ["Not counted", lines(uncounted)],
    ["Coverage", tools(coverage.tools)],
    ["Must cover", line(coverage.minimum && [`${coverage.minimum.percent}%`, cite(mirror, coverage.minimum)])],
    ["Checked by", tools(lint)],
  ]);
}

function ci(mirror: Mirror): Content {
  const configs = mirror.facts.ci;
  const systems = configs.filter(({ system }, at) => configs.findIndex((other) => other.system === system) === at);
  const steps = Object.entries(PURPOSES).map(([purpose, label]): [string, Content] => {
    const step = configs.flatMap(({ runs }) => runs).find(({ purposes }) => purposes.includes(purpose as Purpose));
    return [label, line(step && [html`<code>${clip(step.command, COMMAND_CHARACTERS)}</code>`, cite(mirror, step)])];
  });
  return pairs([["Runs on", lines(systems.map((config) => [config.system, cite(mirror, config)]))], ...steps]);
}

/** Whole, since a skill's evidence may be any one of them. */
function dependencies(mirror: Mirror): Content {
  const manifests = mirror.facts.dependencies;
  const seen = new Set<string>();
  const [runtime, development] = (["runtime", "development"] as const).map((kind) =>
    manifests.flatMap((manifest) => {
      const names = manifest[kind].filter((name) => !seen.has(name) && seen.add(name));
      // A manifest's lines are those of its runtime dependencies, where it has any. For the rest, the file is cited.
      const file = link(manifest.path, permalink(mirror, manifest)?.replace(/#.*/, ""));
      const hasLines = kind === "runtime" || manifest.runtime.length === 0;
      const source = hasLines ? cite(mirror, manifest) : html` <span class="source">${file}</span>`;
      const list = names.map((name) => html`<code>${name}</code> `);
      return names.length > 0 ? html`<p class="packages">${list}${source}</p>` : [];
    }),
  );
  const read = manifests.find(({ readable }) => readable);
  return pairs([
    ["To run", markup(runtime) ? runtime : line(read && ["None found", cite(mirror, read)])],
    ["To develop", development],
  ]);
}

function code(listed: Listed, mirror: Mirror): Content {
  const { summary, layout, licences, committedOn, commit } = mirror.facts;
  const quoted = summary && [summary.text !== summaryOf(listed) && `“${summary.text}”`, cite(mirror, summary)];
  return pairs([
    ["README", line(quoted)],
    ["Languages", languageBar(mirror)],
    ["Size", counted(layout.files, "file")],
    ["Licence", lines(licences.map((licence) => [licence.name ?? "Its own terms", cite(mirror, licence)]))],
    ["As of", line(html`${committedOn} <span class="source">${commit.slice(0, 7)}</span>`)],
  ]);
}

export function projectPage(edition: Edition, listed: Listed, mirror: Mirror): Page {
  const { profile, doorman } = edition;
  const { project } = listed;
  const summary = summaryOf(listed);
  const { email } = profile.contact;
  const ask =
    typeof doorman === "object"
      ? chatButton("Ask about this project", "primary", `Tell me about ${mirror.name}`)
      : email &&
        html`<a class="primary" href="mailto:${email}?subject=${encodeURIComponent(mirror.name)}">Ask me about it</a>`;
  const addresses = [...new Set([mirror.webUrl, project.url?.replace(/\/$/, "")])];
  const header = html`<p class="whoami"><a href="../../">${profile.name}</a> <span>/ <a href="../../#projects">projects</a></span></p>
<h1>${project.name}</h1>${summary && html`<p class="headline">${summary}</p>`}${roleLine(mirror)}
<div class="prose">${ownWords(project)}</div>
<p class="invitation">${ask}${addresses.map((url) => url && link(shortAddress(url), url))}</p>`;
  const { role } = mirror.history;
  const unknown = role === "unknown" && `${describeHistory(mirror.name, mirror.history, profile.name).role} `;
  const notOwn = role === "contributor" && `, not ${profile.name}’s part in it`;
  const whose =
    role !== "author" && html`<p class="whose">${unknown}What follows describes the project as a whole${notOwn}.</p>`;
  const sections = [
    section("commits", commits(mirror, profile.name)),
    whose,
    section("code", code(listed, mirror)),
    section("tests", tests(mirror)),
    section("ci", ci(mirror)),
    section("dependencies", dependencies(mirror)),
  ];
  const footer = html`<p>Computed from the repository and its history. <a href="../../">Back to ${profile.name}</a></p>`;
  return {
    path: pathOf(mirror),
    title: `${project.name} · ${profile.name}`,
    description: summary ?? `The ${mirror.name} project`,
    body: terminal(header, sections, footer),
    data: codeData(edition, listed, mirror),
  };
}
