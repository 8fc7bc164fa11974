import assert from "node:assert/strict";
import { join } from "node:path";
import { waitFor } from "../../agent/runtime/time.ts";
import { type Outcome, run } from "../../scripts/processes.ts";
import type { Lab } from "../machines/lab.ts";
import { type Drill, note } from "./harness/drill.ts";

const MAIN = join(import.meta.dirname, "../../scripts/main.ts");

function doorman({ stack }: Lab, ...args: string[]): Promise<Outcome> {
  const env = { ...stack.variables, HOME: stack.folder, USER: "rehearsal" };
  return run(process.execPath, [MAIN, ...args], { cwd: stack.folder, env, timeout: 900_000 });
}

async function printed(lab: Lab, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await doorman(lab, ...args);
  assert.equal(status, 0, `doorman ${args.join(" ")}:\n${stdout}${stderr}`);
  return stdout;
}

async function whileHealthy(lab: Lab): Promise<void> {
  const billed = lab.internet.model.calls.length;
  // After an earlier drill, the secretary may take a moment to see the doorman again.
  note(await waitFor("a status in which all is ok", 120, () => printed(lab, "status")));
  assert.match(await printed(lab, "ask", "--free", "Which languages?"), /TypeScript/);
  assert.equal(lab.internet.model.calls.length, billed);
  assert.match(await printed(lab, "ask", "How is it tested?"), /\d+ tests/);
  assert.ok(lab.internet.model.calls.length > billed);
  note("status and ask --free cost nothing, and ask is answered by the model");

  assert.match(await printed(lab, "logs", "--lines", "5000"), /Joined #lobby/);
  assert.match(await printed(lab, "logs", "secretary"), /secretary/);
  assert.equal(await printed(lab, "ssh", "office", "--", "sudo", "systemctl", "is-active", "secretary"), "active\n");
  assert.equal((await doorman(lab, "ssh", "edge", "exit 7")).status, 7);
  assert.ok(Array.isArray(JSON.parse(await printed(lab, "bookings", "--json"))));
  assert.match(await printed(lab, "doctor"), /The policy holds our entries/);
  note("logs, ssh, bookings and doctor work");
}

async function withDoormanStopped(lab: Lab): Promise<void> {
  await lab.onBox("edge", "systemctl stop doorman");
  const { status, stdout } = await doorman(lab, "status", "--json");
  const checks: { name: string; state: string; remedy: string }[] = JSON.parse(stdout).checks;
  // Whether the secretary has noticed yet is a matter of time.
  const notOk = checks.filter(({ name, state }) => state !== "ok" && name !== "secretary");
  assert.deepEqual(
    notOk.map(({ name, state }) => `${name} ${state}`),
    ["question failed", "edge services failed"],
    stdout,
  );
  assert.equal(status, 1);
  assert.match((await doorman(lab, "ask", "Hello?")).stderr, /doorman is not on IRC/);

  const remedy = /`doorman (ssh [^`]+)`/.exec(notOk[1]?.remedy ?? "")?.[1] ?? "";
  await printed(lab, ...remedy.split(" "));
  await waitFor("the doorman's return", 120, () => printed(lab, "ask", "--free", "Which languages?"));
  note("With the doorman stopped, status fails just the lines that it should, and its remedy works as printed");
}

async function onceRetired(lab: Lab): Promise<void> {
  const { ok, output } = await lab.stack.destroy();
  assert.ok(ok, output);
  const status = await printed(lab, "status");
  assert.match(status, /in its retired form.*Only the edge is left.*credentials are gone/s);
  note(status);
  assert.equal(await printed(lab, "ssh", "edge", "systemctl is-active nginx"), "active\n");
  assert.match((await doorman(lab, "ask", "Hello?")).stderr, /is retired/);
}

export default {
  title: "The owner's commands work on a healthy system, a broken one and a retired one",
  endsDeployment: true,
  async run(lab) {
    await whileHealthy(lab);
    await withDoormanStopped(lab);
    await onceRetired(lab);
  },
} satisfies Drill;
