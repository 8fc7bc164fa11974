import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { checkTools, judgeTools } from "./tools.ts";

test("tools must be there and new enough", () => {
  const said = { pulumi: "v3.1000.0", node: "v24.1.0", git: "git version 2.47.3", ssh: "OpenSSH_10.0p2 Debian-7" };
  assert.deepEqual(judgeTools(said), {
    state: "ok",
    findings: ["pulumi 3.1000.0, node 24.1.0, git 2.47.3, ssh 10.0."],
  });
  const { state, findings } = judgeTools({ ...said, pulumi: "v3.99.0", ssh: undefined });
  assert.match(`${state} ${findings}`, /^failed pulumi is 3.99.0, and 3.252 or later.*ssh is not on PATH/);
});

test("the Node that counts is the owner's, which Pulumi will use, and not the one that runs the command", () => {
  const versions = { pulumi: "v3.277.0", node: "v20.19.2", git: "2.47.3", ssh: "OpenSSH_10.0p2" };
  const programs = Object.entries(versions).map(([tool, version]) => [tool, `#!/bin/sh\necho ${version}\n`]);
  const folder = scratch(Object.fromEntries(programs));
  for (const tool of Object.keys(versions)) chmodSync(join(folder, tool), 0o755);
  process.env.DOORMAN_CALLER_PATH = folder;
  assert.deepEqual(checkTools(), {
    state: "failed",
    findings: ["node is 20.19.2, and 22.18 or later is needed. Get it from nodejs.org."],
  });
});
