/** What the owner does from their own machine. */
import assert from "node:assert/strict";
import type { Lab } from "../../lab.ts";
import type { Afterwards } from "./drill.ts";

export async function up(lab: Lab): Promise<string> {
  const { ok, output } = await lab.stack.up();
  assert.ok(ok, output.slice(Math.max(0, output.lastIndexOf("Diagnostics:"))));
  return output;
}

export async function upFails(lab: Lab, saying: RegExp): Promise<string> {
  const { ok, output } = await lab.stack.up();
  assert.ok(!ok, "`up` succeeded, and should not have");
  assert.match(output, saying);
  return output;
}

/** Changes the stack's settings, and puts them back when the drill ends. Neither runs `up`. */
export async function changeSettings(lab: Lab, afterwards: Afterwards, changes: Record<string, string>): Promise<void> {
  const before = await lab.rereadSettings();
  afterwards(async () => {
    for (const key of Object.keys(changes)) {
      const value = before[key];
      await (value === undefined ? lab.stack.pulumi("config", "rm", key) : lab.stack.set({ [key]: value }));
    }
    await lab.rereadSettings();
  });
  await lab.stack.set(changes);
  await lab.rereadSettings();
}

export async function destroy(lab: Lab): Promise<void> {
  const { ok, output } = await lab.stack.destroy();
  assert.ok(ok, output);
}

export async function doorman(lab: Lab, ...args: string[]): Promise<string> {
  const { ok, output } = await lab.stack.doorman(args);
  assert.ok(ok, output);
  return output;
}
