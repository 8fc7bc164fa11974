import assert from "node:assert/strict";
import { join } from "node:path";
import { writeFiles } from "../../infra/boxes/files.ts";
import { type Drill, note } from "./harness/drill.ts";

const LEAST_INDEX = 70;

export default {
  title: "Lynis audits the edge",
  async run(lab) {
    // Left to itself, Lynis asks its makers for a newer version.
    const report = await lab.onBox(
      "edge",
      `{
        apt-get update -qq
        NEEDRESTART_SUSPEND=1 apt-get install -qq --no-install-recommends lynis
        echo skip-upgrade-test=yes >/etc/lynis/custom.prf
        lynis audit system --quick --quiet --no-plugins || true
      } >&2 </dev/null
      cat /var/log/lynis-report.dat`,
    );
    writeFiles(lab.folder, { "lynis-report.dat": report });
    const values = (key: string): string[] =>
      report.split("\n").flatMap((line) => (line.startsWith(`${key}=`) ? line.slice(key.length + 1) : []));
    const index = Number(values("hardening_index")[0]);
    note(
      `Lynis ${values("lynis_version")} gives a hardening index of ${index}, with ${values("suggestion[]").length} suggestions`,
    );
    for (const warning of values("warning[]")) note(`Warning: ${warning}`);
    note(`Its report is ${join(lab.folder, "lynis-report.dat")}`);
    assert.ok(index >= LEAST_INDEX, `The index is under ${LEAST_INDEX}`);
  },
} satisfies Drill;
