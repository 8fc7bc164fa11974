import assert from "node:assert/strict";
import { deriveKeys } from "../../../infra/settings/keys.ts";
import { times } from "../../bench/figures.ts";
import { ADDRESSES } from "../../machines/internet/addresses.ts";
import type { Lab } from "../../machines/lab.ts";
import { API_KEY } from "../../support/stand-ins.ts";
import { bookCall } from "../harness/books.ts";
import { minutes } from "../harness/runner.ts";
import { isHardened } from "./hardening.ts";
import { pagesFollowRefresh, servesTheCv } from "./pages.ts";
import { answering, homePage, onDisk, query } from "./probes.ts";
import { answersInBrowser, answersOverTls } from "./visitors.ts";

export async function retires(lab: Lab): Promise<void> {
  const [edge, office] = [lab.server("edge"), lab.server("office")];
  const ssh = lab.connection("edge").port;
  await bookCall(lab);
  // The first is in the database, and the others in the secretary's configuration.
  const secrets = [String((await query(lab, "SELECT token FROM requests"))[0]?.token), API_KEY, "privateNotesCanary"];
  assert.deepEqual(await onDisk(lab, "office", secrets), secrets);
  const { ok, output } = await lab.stack.destroy();
  assert.ok(ok, output);

  assert.match(await homePage(lab), /Ada Example.*ada@example.com.*has retired/s);
  await servesTheCv(lab, "retired");
  console.log("   The site is served, in its retired form");

  const { edgeToken } = deriveKeys(lab.settings.rootSecret, 1);
  const leftovers = `ps -eo comm= | grep -xE 'ergochat|node|tailscaled' || true
    ls -d /usr/bin/ergochat /opt/doorman /etc/doorman /var/lib/{ergochat,secretary,tailscale} /etc/systemd/system/doorman{,-pages}.service 2>/dev/null || true
    grep -rlF ${edgeToken} /etc /home /opt /root /var/log || true
    ufw show added | grep 6697 || true
    systemctl is-enabled certbot.timer | grep -vx disabled || true`;
  assert.equal(await lab.onBox("edge", leftovers), "");
  assert.deepEqual(await answering(edge.ipv4Address, [ssh, 80, 6697], ADDRESSES.stranger), [ssh]);
  console.log("   Ergo, the doorman and their credentials are gone, 6697 is closed, and the owner can still log in");

  assert.deepEqual(
    lab.hetzner.servers.all.map(({ name }) => name),
    [edge.name],
  );
  assert.deepEqual(lab.tailscale.devices.all, []);
  if (office.id === edge.id) {
    assert.deepEqual(await onDisk(lab, "edge", secrets), []);
    return console.log("   The secretary's keys and data are nowhere on the disk, not even in its free space");
  }
  assert.deepEqual(await answering(office.ipv4Address, [ssh], ADDRESSES.stranger), []);
  console.log("   The office no longer exists, and neither box is on the tailnet");
}

/** Sets a first `up` against the edge's own first boot and the installations after it. The office has fewer. */
export async function paceOfUp({ onBox }: Lab, upMs: number): Promise<string> {
  const [status = "", bootEnded, history = ""] = (
    await onBox(
      "edge",
      "cd /run/cloud-init; tr -d '\\n' <status.json; echo; stat -c %Y result.json; cat /var/log/apt/history.log | tr '\\n' ' '",
    )
  ).split("\n");
  const bootMs = JSON.parse(status).v1["modules-final"].finished * 1000;
  const utc = (date = ""): number => Date.parse(`${date.replace(/ +/, "T")}Z`);
  const packagesMs = [...history.matchAll(/Start-Date: (\S+ +\S+).*?End-Date: (\S+ +\S+)/g)]
    .filter(([, start]) => utc(start) >= Number(bootEnded) * 1000)
    .reduce((sum, [, start, end]) => sum + utc(end) - utc(start), 0);
  const own = `the edge's first boot (${minutes(bootMs)}) and later installations (${minutes(packagesMs)})`;
  return `\`up\` took ${minutes(upMs)}, ${times(upMs, bootMs + packagesMs)} ${own}`;
}

export async function deploys(lab: Lab): Promise<void> {
  const { stack, internet } = lab;
  const started = performance.now();
  const { ok, output } = await stack.up();
  const time = performance.now() - started;
  assert.ok(ok, output.slice(output.lastIndexOf("Diagnostics:")));
  assert.ok(internet.model.freeCalls > 0, "up did not try the path to the model");
  assert.equal(internet.model.calls.length, 0, "up spent money");
  console.log(`   ${(await stack.pulumi("stack", "output")).trim().replaceAll("\n", "\n   ")}`);
  console.log(`   ${await paceOfUp(lab, time)}`);
}

async function changesNothing({ stack, changes }: Lab): Promise<void> {
  changes.length = 0;
  const { ok, output } = await stack.up();
  assert.ok(ok, output);
  const { same, ...changed } = await stack.lastChanges();
  assert.deepEqual({ changed, changes }, { changed: {}, changes: [] });
  console.log(`   ${same} resources unchanged`);
}

export const CHECKS: { title: string; run(lab: Lab): Promise<void> }[] = [
  { title: "`up` succeeds from nothing", run: deploys },
  {
    title: "Chromium gets an answer from the model, through Cloudflare and the gateway",
    run: answersInBrowser,
  },
  { title: "The CV is served to a recruiter's script, and follows each refresh", run: pagesFollowRefresh },
  { title: "An IRC client verifies the certificate and gets an answer in #lobby", run: answersOverTls },
  { title: "Nothing is open that should not be, and no box holds a credential that it does not need", run: isHardened },
  { title: "A second `up` changes nothing", run: changesNothing },
  { title: "`destroy` leaves a static origin", run: retires },
];
