import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { bundle } from "../../infra/agents/bundle.ts";
import { doormanConfig } from "../../infra/agents/config.ts";
import { accountsOf } from "../../infra/ergo/accounts.ts";
import { renderErgo } from "../../infra/ergo/config.ts";
import { provision } from "../../infra/ergo/provision.ts";
import { visit } from "../../infra/ergo/session.ts";
import { writeFiles } from "../../infra/files.ts";
import { deriveKeys } from "../../infra/keys.ts";
import { AgentSettings } from "../../infra/settings.ts";
import { waitFor } from "../../infra/waiting.ts";
import { scratch } from "../../rehearsal/scratch.ts";
import { freePort } from "../../scripts/demo/listening.ts";
import { Processes } from "../../scripts/demo/processes.ts";

test("the doorman gets in when Ergo starts after it, and again when Ergo restarts, with the office unreachable", async (t) => {
  const processes = new Processes();
  t.after(() => processes.stop());
  const [folder, settings, keys, ircPort] = [
    scratch(),
    AgentSettings.parse({}),
    deriveKeys("secret", 1),
    await freePort(),
  ];
  const plan = { serverName: "irc.test", listeners: { [`127.0.0.1:${ircPort}`]: {} }, origins: [], folder };
  writeFiles(folder, { ...renderErgo(plan, settings, keys), "doorman.cjs": await bundle("agent/doorman/main.ts") });
  const wiring = { ircPort, officeAddress: "127.0.0.1", secretaryPort: await freePort() };
  const profile = {
    name: "Ada",
    headline: "Hi",
    contact: { email: "ada@example.com", links: [] },
    projects: [],
    notes: [],
  };
  const doorman = processes.start(join(folder, "doorman.log"), process.execPath, [join(folder, "doorman.cjs")]);
  doorman.stdin.end(
    JSON.stringify(doormanConfig(settings, keys, wiring, profile, { mirrors: folder, spool: join(folder, "spool") })),
  );
  await waitFor("a failed attempt", 60, () => execFileSync("grep", ["ECONNREFUSED", join(folder, "doorman.log")]));

  const program = execFileSync(join(import.meta.dirname, "../../scripts/setup/ergo.sh"), { encoding: "utf8" }).trim();
  for (const first of [true, false]) {
    const ergo = processes.start(join(folder, "ergo.log"), program, ["run"], { cwd: folder });
    if (first) await waitFor("Ergo", 60, () => provision(ircPort, accountsOf(settings, keys)));
    const answer = await waitFor("an answer", 120, () =>
      visit(connect(ircPort, "127.0.0.1"), (s) => s.ask("doorman", "Her email?")),
    );
    assert.equal(answer.at(-1), "You can reach Ada at ada@example.com");
    await processes.end(ergo);
  }
});
