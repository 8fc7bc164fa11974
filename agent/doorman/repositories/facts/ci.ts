import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, type Scalar, visit } from "yaml";
import { linesOf, type Place } from "../place.ts";
import { type Purpose, purposesIn } from "./purposes.ts";
import { lineAround, quotable, type Texts, wholeFile } from "./text.ts";

interface Command extends Place {
  command: string;
  /** The name that the owner gave its step. */
  title?: string;
}

export interface CiStep extends Place {
  command: string;
  purposes: Purpose[];
}

export interface CiConfig extends Place {
  system: string;
  /** The steps whose purpose could be told. */
  runs: CiStep[];
}

const MAX_STEPS = 40;
/** The YAML parser is slow beyond this, and no pipeline is so long. */
const MAX_PARSED_BYTES = 200_000;

const SYSTEMS: [string, RegExp][] = [
  ["GitHub Actions", /^\.github\/workflows\/[^/]+\.ya?ml$/],
  ["GitLab CI", /^\.gitlab(-ci|\/ci\/.+)\.ya?ml$/],
  ["CircleCI", /^\.circleci\/config\.ya?ml$/],
  ["Travis CI", /^\.travis\.ya?ml$/],
  ["Jenkins", /(^|\/)Jenkinsfile(\.\w+)?$/],
  ["Azure Pipelines", /(^|\/)\.?azure-pipelines(\/[^/]+|[^/]*)\.ya?ml$/],
  ["Woodpecker", /^\.woodpecker(\/[^/]+)?\.ya?ml$/],
  ["sourcehut", /^\.build(s\/[^/]+)?\.ya?ml$/],
  ["Forgejo Actions", /^\.forgejo\/workflows\/[^/]+\.ya?ml$/],
  ["Gitea Actions", /^\.gitea\/workflows\/[^/]+\.ya?ml$/],
  ["Drone", /^\.drone\.ya?ml$/],
  ["Bitbucket Pipelines", /^bitbucket-pipelines\.ya?ml$/],
  ["Buildkite", /^\.buildkite\/pipeline\.ya?ml$/],
  ["AppVeyor", /^\.?appveyor\.ya?ml$/],
  ["a CI script", /^\.ci\/(run|test|build)(\.sh)?$/],
];

const TEST_TITLE = /^(run (the |all )?)?(unit |integration )?tests?( suite)?( \(|$)/i;
const COMMAND_KEY = /^(run|uses|commands?|(\w+_)?script|after_success|bash|pwsh|powershell)$/;
/** What is under these is data for a step, whatever its keys. */
const DATA_KEY = /^(env|environment|variables|matrix|on|defaults)$/;

export function ciSystemOf(path: string): string | undefined {
  return SYSTEMS.find(([, pattern]) => pattern.test(path))?.[0];
}

/** One command for each line, with those that a backslash continues. */
function shellCommands(path: string, script: string, firstLine: number): Command[] {
  const commands: Command[] = [];
  let open: Command | undefined;
  for (const [index, line] of linesOf(script).entries()) {
    const current = open ?? { command: "", path, startLine: firstLine + index, endLine: 0 };
    if (!open) commands.push(current);
    current.command += line.replace(/\\$/, " ");
    current.endLine = firstLine + index;
    open = line.endsWith("\\") ? current : undefined;
  }
  return commands;
}

function jenkinsCommands(path: string, text: string): Command[] {
  const step = /\/\/.*|\b(?:sh|bat|pwsh|powershell)[ (]{1,3}(?:script: ?)?('''|"""|'|")([\s\S]*?)(?:\1|$)/g;
  return [...text.matchAll(step)].flatMap(({ 2: script, index }) =>
    script ? shellCommands(path, script, lineAround(path, text, index).startLine) : [],
  );
}

function yamlCommands(path: string, text: string, system: string): Command[] {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, uniqueKeys: false, prettyErrors: false });
  const anchors = new Map<string, unknown>();
  visit(document, { Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node)) });
  const scalars = new Map<Scalar, string | undefined>();
  const followed = new Set<unknown>();

  function walk(node: unknown, isCommand: boolean, parent: string, title?: string): void {
    if (isAlias(node) && isCommand && !followed.has(node.source)) {
      followed.add(node.source);
      walk(anchors.get(node.source), true, parent);
    }
    if (isScalar(node) && isCommand) scalars.set(node, title);
    if (isSeq(node)) for (const item of node.items) walk(item, isCommand, parent);
    if (!isMap(node)) return;
    for (const { key, value } of node.items) {
      const name = String(key);
      // sourcehut's tasks have names of the owner's choosing, and github-script's script is JavaScript.
      const runs =
        system === "sourcehut" ? parent === "tasks" : COMMAND_KEY.test(name) && `${parent}.${name}` !== "with.script";
      if (runs || !DATA_KEY.test(name)) walk(value, runs, name, String(node.get("name") ?? node.get("displayName")));
    }
  }
  walk(document.contents, false, "");

  return [...scalars].flatMap(([{ value, range, type }, title]) => {
    if (typeof value !== "string" || !range) return [];
    const startLine = lines.linePos(range[0]).line;
    if (type === "BLOCK_LITERAL") return shellCommands(path, value, startLine + 1);
    return [{ command: value, title, path, startLine, endLine: lines.linePos(range[1] - 1).line }];
  });
}

function commandsOf(path: string, text: string, system: string): Command[] {
  if (text.length > MAX_PARSED_BYTES) return [];
  if (system === "Jenkins") return jenkinsCommands(path, text);
  return /\.ya?ml$/.test(path) ? yamlCommands(path, text, system) : shellCommands(path, text, 1);
}

/** Those that run tests come first. */
export function findCi(texts: Texts): CiConfig[] {
  const purposesOf = purposesIn(texts);
  const configs = [...texts].flatMap(([path, text]) => {
    const system = ciSystemOf(path);
    if (!system) return [];
    const runs = commandsOf(path, text, system)
      .map(({ command, title = "", ...place }): CiStep => {
        const purposes = purposesOf(command);
        const byTitle = purposes.length === 0 && TEST_TITLE.test(title);
        return { command: quotable(command, 120), purposes: byTitle ? ["tests"] : purposes, ...place };
      })
      .filter(({ purposes }) => purposes.length > 0);
    return [{ system, ...wholeFile(path, text), runs: runs.slice(0, MAX_STEPS) }];
  });
  const weight = ({ path, runs }: CiConfig): number =>
    (runs.some(({ purposes }) => purposes.includes("tests")) ? 4 : 0) +
    (/\/(ci|tests?|main|build)\.ya?ml$/i.test(path) ? 2 : 0) +
    (runs.some(({ purposes }) => purposes.includes("release")) ? 0 : 1);
  return configs.sort((a, b) => weight(b) - weight(a));
}
