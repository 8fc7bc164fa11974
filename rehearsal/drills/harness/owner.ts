/** What the owner does from their own machine. */
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deriveKeys, type Keys, type SshKey } from "../../../infra/settings/keys.ts";
import { SECRET_SETTINGS } from "../../../infra/settings/settings.ts";
import type { Lab } from "../../machines/lab.ts";
import type { Afterwards } from "./drill.ts";

const ROOT = join(import.meta.dirname, "../../..");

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

/** Changes one file of the project. It starts from the original each time, so no `change` takes one back. */
export type Edit = (path: string, change?: (text: string) => string) => void;

/** Makes the stack run a copy of the project until the drill ends, so that the checkout is never edited. */
export function editProject(lab: Lab, afterwards: Afterwards): Edit {
  const copy = join(lab.folder, "edited");
  rmSync(copy, { recursive: true, force: true });
  mkdirSync(copy);
  for (const part of readdirSync(ROOT).filter((name) => !name.startsWith(".") && name !== "node_modules")) {
    cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  lab.stack.useCheckout(copy);
  afterwards(() => lab.stack.useCheckout(ROOT));
  return (path, change) => {
    const original = readFileSync(join(ROOT, path), "utf8");
    const edited = change?.(original);
    assert.notEqual(edited, original, `The drill's edit no longer fits ${path}`);
    writeFileSync(join(copy, path), edited ?? original);
  };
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

/** Leaves the accounts and the stack as they were before the first `up`. */
export async function startOver(lab: Lab): Promise<void> {
  if (lab.hetzner.servers.all.length === 0) return;
  await destroy(lab);
  await doorman(lab, "purge", "--yes");
}

/** As an owner who has no Tailscale account. */
export async function useOneServer(lab: Lab): Promise<void> {
  await lab.stack.pulumi("config", "rm", "tailscaleToken");
  await lab.stack.set({ office: "edge" });
  await lab.rereadSettings();
}

/** The line of a private key's file that holds its secret bytes. */
export function secretLine({ privateKey }: SshKey): string {
  return privateKey.replace(/-----.*|\n/g, "").slice(216, 256);
}

/** The stack's secret settings, and the keys that it derives. */
export async function secretsOf(lab: Lab): Promise<{ given: string[]; keys: Keys }> {
  const settings = await lab.rereadSettings();
  return {
    given: SECRET_SETTINGS.flatMap((name) => settings[name] ?? []),
    keys: deriveKeys(lab.settings.rootSecret, Number(settings.edgeGeneration ?? 1)),
  };
}
