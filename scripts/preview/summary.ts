/** A preview as GitHub's Markdown. Whatever the change can choose, names included, goes in as code. */
import type { EngineEvent } from "@pulumi/pulumi/automation/index.js";

export interface Change {
  action: "create" | "update" | "replace" | "delete" | "import" | "forget";
  type: string;
  name: string;
  /** The inputs that cause it, by name only. */
  inputs: string[];
}

/** What one run of the engine found. It holds no input's value, so it can be published. */
export interface Report {
  ok: boolean;
  changes: Change[];
  violations: { rule: string; resource: string; message: string }[];
  /** Steps whose connection or files the pack could not see. */
  unchecked: string[];
}

/** A replacement also comes as a creation and a deletion, which are left out. */
const ACTIONS = ["create", "update", "replace", "delete", "import"] as const;

function nameOf(urn = ""): string {
  return urn.split("::").slice(3).join("::");
}

export function reportOf(ok: boolean, events: EngineEvent[]): Report {
  const report: Report = { ok, changes: [], violations: [], unchecked: [] };
  for (const { resourcePreEvent, policyEvent } of events) {
    const step = resourcePreEvent?.metadata;
    const action = ACTIONS.find((action) => action === step?.op);
    if (step && action) {
      const retained = action === "delete" && step.old?.retainOnDelete;
      const inputs = (action === "replace" && step.keys?.length ? step.keys : step.diffs) ?? [];
      report.changes.push({ action: retained ? "forget" : action, type: step.type, name: nameOf(step.urn), inputs });
    }
    if (policyEvent?.enforcementLevel === "mandatory") {
      // The engine puts the rule's description on the line before.
      const message =
        policyEvent.message
          .replace(/<\{%.*?%\}>/g, "")
          .trim()
          .split("\n")
          .at(-1) ?? "";
      report.violations.push({ rule: policyEvent.policyName, resource: nameOf(policyEvent.resourceUrn), message });
    } else if (policyEvent) {
      report.unchecked.push(nameOf(policyEvent.resourceUrn));
    }
  }
  return report;
}

export interface Run extends Report {
  output: string;
}

export interface StandInPreview {
  commit: string;
  baseFailure: string | undefined;
  plan: Run;
  fromNothing: Run;
}

/** With these, a summary stays within the 65,536 characters of a comment. */
const MOST_ITEMS = 45;
const LONGEST_SPAN = 160;
const LONGEST_LOG = 4000;
const GRAVEST_FIRST: Change["action"][] = ["replace", "delete", "forget", "import", "create", "update"];

/** In a code span nothing is a link, a mention or a tag. Only a backtick, a new line or a table's bar could end it. */
function code(text: string): string {
  const line = text
    .replace(/[\p{C}\s]+/gu, " ")
    .replaceAll("`", "'")
    .replaceAll("|", "¦")
    .trim();
  return line ? `\`${line.length > LONGEST_SPAN ? `${line.slice(0, LONGEST_SPAN)}…` : line}\`` : "";
}

/** An indented block has no closing mark for its text to imitate. */
function block(output: string): string {
  const lines = output
    .slice(Math.max(0, output.lastIndexOf("Diagnostics:")))
    .trim()
    .slice(-LONGEST_LOG)
    .split(/[\r\n]+/);
  return lines.map((line) => `    ${line}`).join("\n");
}

function bounded(lines: string[]): string {
  const more = lines.length > MOST_ITEMS ? `\n\nAnd ${lines.length - MOST_ITEMS} more, which the job's log lists.` : "";
  return lines.slice(0, MOST_ITEMS).join("\n") + more;
}

function callOut(changes: Change[], action: Change["action"], heading: string): string[] {
  const items = changes
    .filter((change) => change.action === action)
    .map(({ type, name }) => `> - ${code(`${name} (${type})`)}`);
  return items.length > 0 ? [`> [!CAUTION]\n> **${heading}**\n${bounded(items)}`] : [];
}

function planOf({ ok, changes }: Report): string[] {
  const rows = changes
    .toSorted(
      (a, b) => GRAVEST_FIRST.indexOf(a.action) - GRAVEST_FIRST.indexOf(b.action) || a.name.localeCompare(b.name),
    )
    .map(
      ({ action, type, name, inputs }) => `| ${action} | ${code(name)} | ${code(type)} | ${code(inputs.join(", "))} |`,
    );
  const replaces = callOut(changes, "replace", "This change replaces:");
  return [
    ...(ok ? [] : ["**The preview failed**, so the plan may be incomplete."]),
    ...replaces,
    ...callOut(changes, "delete", "This change deletes:"),
    ...(ok && replaces.length === 0 ? [rows.length > 0 ? "Nothing is replaced." : "Nothing changes."] : []),
    ...(rows.length > 0 ? [`| Action | Resource | Type | Changed inputs |\n|---|---|---|---|\n${bounded(rows)}`] : []),
  ];
}

function policyOf(runs: Report[]): string[] {
  const broken = runs
    .flatMap(({ violations }) => violations)
    .map(({ rule, resource, message }) => `- ${code(`${rule}: ${resource}`)} ${code(message)}`);
  if (broken.length > 0) return ["### Policy", "**Rules are broken:**", bounded([...new Set(broken)])];
  return ["### Policy", runs.every(({ ok }) => ok) ? "No rule is broken." : "Not every resource was checked."];
}

function failureOf(heading: string, { ok, violations, output }: Run): string[] {
  return ok || violations.length > 0 ? [] : [`### ${heading}`, block(output)];
}

export function standInSummary({ commit, baseFailure, plan, fromNothing }: StandInPreview): string {
  const unsound = "> [!WARNING]\n> **The base did not come up**, so this plan can miss a replacement.";
  return `${[
    "## Preview on the stand-ins",
    `What \`pulumi up\` would do to the example deployment of ${code(commit.slice(0, 12))}.`,
    ...(baseFailure === undefined ? [] : [unsound]),
    ...planOf(plan),
    ...policyOf([plan, fromNothing]),
    ...failureOf("Why the preview failed", plan),
    ...failureOf("Why a first `up` failed", fromNothing),
    ...(baseFailure === undefined ? [] : ["### Why the base did not come up", block(baseFailure)]),
  ].join("\n\n")}\n`;
}

/** Leaves out the engine's own words, which can hold addresses and lines of the tailnet's policy. */
export function realSummary(stack: string, plan: Report): string {
  const unchecked = [...new Set(plan.unchecked)].sort().map((step) => `- ${code(step)}`);
  return `${[
    `## Preview of the stack ${code(stack)}`,
    ...planOf(plan),
    ...policyOf([plan]),
    ...(unchecked.length > 0
      ? ["These steps are not fully known until `up`, and were not checked:", bounded(unchecked)]
      : []),
    ...(plan.ok ? [] : ["The job's log has the details."]),
  ].join("\n\n")}\n`;
}
