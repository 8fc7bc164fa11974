import assert from "node:assert/strict";
import { paceOfUp } from "../bench/pace.ts";
import type { Lab } from "../lab.ts";
import { isHardened } from "./hardening.ts";
import { retires } from "./retirement.ts";
import { answersInBrowser, answersOverTls } from "./visitors.ts";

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
    title: "Chromium gets an answer from the model, through Cloudflare, the tailnet and the gateway",
    run: answersInBrowser,
  },
  { title: "An IRC client verifies the certificate and gets an answer in #lobby", run: answersOverTls },
  { title: "Nothing is open that should not be, and the edge holds no credential", run: isHardened },
  { title: "A second `up` changes nothing", run: changesNothing },
  { title: "`destroy` leaves a static origin", run: retires },
];
