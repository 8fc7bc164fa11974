import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { createServer } from "node:tls";
import { ufwRules } from "../../infra/boxes/ports.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { Authority } from "../../rehearsal/machines/internet/authority.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { listen } from "../processes.ts";
import * as box from "./box-verdicts.ts";
import { gatherFacts } from "./box-verdicts.ts";
import { officeChecks } from "./boxes.ts";
import { judgeProject } from "./hetzner.ts";
import * as outside from "./outside.ts";
import { judgeDelivery, judgeSpend } from "./status.ts";
import { type Checks, couldNotCheck, exitCode, failed, ok, verdictOf } from "./verdict.ts";

const [HOUR, DAY] = [3600, 86_400];
const settings = { name: "d", sshPort: 2222 } as Settings;

async function expect(cases: [Checks[string], RegExp][]) {
  for (const [check, wanted] of cases) {
    const { state, findings, remedy = "" } = await verdictOf(check);
    assert.match([`${state}:`, ...findings, remedy].join(" "), wanted);
  }
}

test("a failure outranks what could not be checked, which outranks ok", () => {
  const lists = [[ok("")], [ok(""), couldNotCheck("")], [couldNotCheck(""), failed("")]];
  assert.deepEqual(lists.map(exitCode), [0, 2, 1]);
});

test("what a box says is one bounded line without control characters", async () => {
  const { findings } = await verdictOf(() => failed(`a\x1b]0;title\x07\nok  forged\x9b2J\u202e${"x".repeat(5000)}`));
  assert.match(findings[0] ?? "", /^a \]0;title ok {2}forged 2J x+…$/);
  assert.equal(findings[0]?.length, 1000);
});

test("services, leftovers, tailnet, disk, mirrors and backup", () => {
  const services = (output: string) => () => box.judgeServices(output, "edge", ["nginx", "doorman"]);
  const disk = (output: string) => () => box.judgeDisk(output, "edge");
  const mirrors =
    (age: number, ...problems: string[]) =>
    () =>
      box.judgeMirrors({ age, names: ["a"], problems }, "Look.");
  return expect([
    [services("nginx active\ndoorman active"), /^ok/],
    [services("nginx active\ndoorman activating"), /^failed: doorman is activating.*restart doorman`/],
    [services("nginx active"), /^could-not-check/],
    [() => box.judgeLeftovers("doorman inactive", "", ["doorman"]), /^ok/],
    [
      () => box.judgeLeftovers("doorman active", "/etc/doorman", ["doorman"]),
      /^failed: doorman runs. \/etc\/doorman is/,
    ],
    [() => box.judgeTailnet({ succeeded: true, output: "pong" }, "edge"), /^ok: The edge reaches the office/],
    [
      () => box.judgeTailnet({ succeeded: false, output: "timed out\nno reply" }, "office"),
      /^failed.*the edge: no reply/,
    ],
    [disk(" 89%    3% 4200000000"), /^ok: The disk is 89% full, with 4.2 GB free/],
    [disk(" 12%     - 4200000000"), /^ok/],
    [disk(" 90%    3% 1"), /^failed/],
    [disk(" 12%  100% 1"), /^failed.*inodes/],
    [disk(""), /^could-not-check/],
    [mirrors(7 * HOUR), /^ok: Refreshed 7 hours ago: a/],
    [mirrors(14 * HOUR), /^failed.*14 hours ago/],
    [mirrors(0, "Could not mirror b."), /^failed: Could not mirror b/],
    [() => box.judgeMirrors({ age: 0, names: ["a"], problems: ["Odd."], remarks: ["Odd."] }, ""), /^ok: .*Odd/],
    [() => box.judgeMirrors(null, "Look."), /^failed.*never/],
    [() => box.judgeBackup(`${25 * HOUR}`), /^ok/],
    [() => box.judgeBackup(`${3 * DAY}`), /^failed.*3 days ago/],
    [() => box.judgeBackup("null"), /^failed.*no daily backup/],
    [() => box.judgeBackup("<html>"), /^could-not-check/],
  ]);
});

test("UFW must be on, deny by default, and hold exactly our rules", () => {
  const wanted = ufwRules("edge", 2222, ["198.51.100.0/24"]);
  const on = "Status: active\nLogging: on (low)\nDefault: deny (incoming), allow (outgoing), disabled (routed)\n";
  const firewall = (status: string, rules: string[]) => () =>
    box.judgeFirewall(
      `${status}Added user rules (see 'ufw status' for running firewall):\nufw ${rules.join("\nufw ")}`,
      "edge",
      wanted,
    );
  return expect([
    [firewall(on, wanted), /^ok/],
    [firewall(on, ["deny from 192.0.2.9", ...wanted.map((rule) => `${rule} comment 'mine'`)]), /^ok/],
    [firewall(on, [...wanted, "allow 80/tcp"]), /^failed.*not ours: allow 80\/tcp/],
    [firewall(on, wanted.slice(0, 2)), /^failed.*lacks the rule: allow from 198/],
    [firewall(on.replace("deny", "allow"), wanted), /^failed.*by default/],
    [firewall("Status: inactive\n", wanted), /^failed: UFW is off/],
    [firewall("", wanted), /^could-not-check/],
  ]);
});

test("updates must be on and recent, unless the box is new", () => {
  const healthy = { periodic: "1", timer: "active", box: 90 * DAY, lists: HOUR, upgrade: HOUR, reboot: null };
  const updates = (changes: object) => () => box.judgeUpdates(JSON.stringify({ ...healthy, ...changes }), "edge");
  return expect([
    [updates({}), /^ok.*last ran 1 hour ago/],
    [updates({ box: HOUR, lists: 40 * DAY, upgrade: null }), /^ok.*first run to come/],
    [updates({ upgrade: null }), /^failed.*90 days ago/],
    [updates({ lists: 4 * DAY }), /^failed: The package lists/],
    [updates({ periodic: "0" }), /^failed.*are off/],
    [updates({ timer: "inactive" }), /^failed.*timer/],
    [updates({ reboot: HOUR }), /^ok.*reboot is due/],
    [updates({ reboot: 3 * DAY }), /^failed.*sudo reboot/],
  ]);
});

test("requests must have a way to the owner, and nothing may be stuck on it", () => {
  const verdicts = [
    [[], 0],
    [["mail"], 2],
    [["mail", "notifyUrl"], 0],
  ].map(([ways, stuck]) => judgeDelivery({ ways, stuck }));
  assert.match(
    verdicts.map(({ state, findings }) => `${state}: ${findings}`).join("\n"),
    /^failed: Nothing would tell you.*\nfailed: .*wait: 2.\nok: .*mail and notifyUrl.$/,
  );
});

test("names, the page, being offline, and spend", () => {
  const page = (status: number, html: string, retired: boolean) => () =>
    outside.judgePage({ status, html, challenged: status === 403 }, "S", retired, "Look.");
  const spend =
    (day: number, month: number, cap = 2) =>
    () =>
      judgeSpend([
        { period: "day", name: "", spent: day * 1e9, cap: cap * 1e9 },
        { period: "month", name: "", spent: month * 1e9, cap: 30e9 },
      ]);
  return expect([
    [() => outside.judgeSiteName("a", ["198.51.100.1"], "192.0.2.1"), /^ok/],
    [() => outside.judgeSiteName("a", ["192.0.2.1"], "192.0.2.1"), /^failed.*straight to the edge/],
    [() => outside.judgeSiteName("a", [], "192.0.2.1"), /^failed.*no address/],
    [() => outside.judgeIrcName("a", ["192.0.2.1"], "192.0.2.1"), /^ok/],
    [() => outside.judgeIrcName("a", ["192.0.2.1", "192.0.2.2"], "192.0.2.1"), /^failed/],
    [page(200, "data-doorman The doorman has retired", true), /^ok.*retired form/],
    [page(200, "data-doorman The doorman has retired", false), /^failed/],
    [page(200, "data-doorman", true), /^failed.*still offers/],
    [page(521, "Web server is down", false), /^failed: S answered 521/],
    [page(403, "Just a moment", false), /^could-not-check/],
    [() => outside.failure("No", new Error("getaddrinfo EAI_AGAIN a"), "Look."), /^could-not-check/],
    [
      () => outside.failure("No", "connect ECONNREFUSED 192.0.2.1; connect ENETUNREACH 2001:db8::1", "Look."),
      /^failed/,
    ],
    [spend(0.5, 12), /^ok: \$0.50 of \$2.00 today, and \$12.00 of \$30.00 this month/],
    [spend(1.95, 12), /^failed.*dailyCap/],
    [spend(2, 30), /^failed.*monthlyCap/],
    [spend(0, 0, 0), /^ok/],
  ]);
});

test("a certificate is judged as it is served", async () => {
  const server = createServer(new Authority(scratch(), "Test CA").issue("irc.example.test"));
  after(() => server.close());
  const served = await outside.servedCertificate("127.0.0.1", await listen(server, 0), "irc.example.test");
  const end = Date.parse(new X509Certificate(served.pem).validTo);
  const withDays =
    (days: number, name = "irc.example.test") =>
    () =>
      outside.judgeCertificate({ pem: served.pem }, name, "Renew.", end - days * DAY * 1000);
  await expect([
    [
      () => outside.judgeCertificate(served, "irc.example.test", "Renew."),
      /^failed: It is not trusted: UNABLE_TO_VERIFY/,
    ],
    [withDays(20), /^ok.*20 more days/],
    [withDays(9), /^failed.*not been renewed/],
    [withDays(-1), /^failed: It expired/],
    [withDays(20, "other.example.test"), /^failed.*not for other/],
  ]);
});

test("Hetzner holds what is deployed, and after retirement only the edge", () => {
  const named = (name: string) => ({ id: 1, name: `d-${name}`, labels: {} });
  const wall = (name: string, ports: number[], from = "198.51.100.0/24") => ({
    ...named(name),
    applied_to: [{ type: "label_selector" }],
    rules: ports.map((port) => ({ direction: "in", protocol: "tcp", port: `${port}`, source_ips: [from] })),
  });
  const base = wall("base", [2222, 443]);
  const live = {
    servers: [named("edge"), named("office")],
    firewalls: [base, wall("live", [6697, 80]), wall("office", [2222])],
  };
  const retired = (firewall: typeof base) => () =>
    judgeProject({ servers: [named("edge")], firewalls: [firewall] }, settings, true);
  return expect([
    [() => judgeProject(live, settings, false), /^ok/],
    [() => judgeProject({ ...live, firewalls: [base] }, settings, false), /^failed.*d-live is missing/],
    [() => judgeProject(live, settings, true), /^failed: The server d-office is still there. The firewall d-live/],
    [retired(base), /^ok/],
    [retired(wall("base", [2222, 6697])), /also admits 6697\/tcp.*does not admit 443/],
    [retired(wall("base", [2222, 443], "0.0.0.0/0")), /others than Cloudflare/],
    [retired({ ...base, applied_to: [] }), /applied to nothing/],
  ]);
});

const login = { host: "127.0.0.1", port: 2222, user: "deploy", privateKey: "key", hostKey: "host key" };

/** Puts shell scripts ahead of the real programs, for one test. */
function onPath(scripts: Record<string, string>) {
  const folder = scratch(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/bash\n${text}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  const before = process.env.PATH;
  process.env.PATH = folder + delimiter + before;
  after(() => Object.assign(process.env, { PATH: before }));
}

test("in facts.sh one broken command hides no other", async () => {
  onPath({
    ssh: 'for command; do :; done; exec bash -c "$command"',
    sudo: 'shift; exec "$@"',
    systemctl: '[ "$2" = secretary ] && echo failed && exit 3; echo active',
    ufw: "echo 'ERROR: problem running iptables' >&2; exit 1",
    "apt-config": "echo \"periodic='1'\"",
  });
  const facts = await gatherFacts(login, ["firewall", "units secretary tailscaled", "disk", "updates"]);
  assert.deepEqual(facts.get("firewall"), { succeeded: false, output: "ERROR: problem running iptables" });
  assert.deepEqual(facts.get("units"), { succeeded: true, output: "secretary failed\ntailscaled active" });
  assert.match(box.judgeDisk(facts.get("disk")?.output ?? "", "edge").findings.join(), /\d+% /);
  assert.equal(JSON.parse(facts.get("updates")?.output ?? "").periodic, "1");
});

for (const [what, ssh, wanted] of [
  [
    "has another host key",
    "echo 'Host key verification failed.' >&2; exit 255",
    /^failed.*does not have the pinned host key/,
  ],
  ["never stops printing", "exec yes", /^failed.*far more than its facts/],
] as const) {
  test(`a box that ${what} fails one line, and the rest could not be checked`, () => {
    onPath({ ssh });
    const checks = Object.entries(officeChecks(settings, login));
    return expect(checks.map(([name, check]) => [check, name === "office ssh" ? wanted : /^could-not-check/]));
  });
}
