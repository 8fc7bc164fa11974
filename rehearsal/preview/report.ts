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
