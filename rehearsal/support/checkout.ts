/** Another commit of this project, ready to run. */
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../infra/package/root.ts";
import { log } from "../../scripts/preview/pulumi.ts";
import { must } from "../../scripts/processes.ts";
import { scratch } from "./scratch.ts";

/** The release from which an upgrade must lose nothing. */
export const LAST_RELEASE = "2813ed73dd0e6daec9ded7cbcfa697479873031b";

/** With the packages that its own lock file names. */
export async function checkOut(commit: string): Promise<string> {
  const cwd = scratch();
  await must("git", ["init", "--quiet"], { cwd });
  await must("git", ["fetch", "--quiet", "--update-shallow", ROOT, commit], { cwd });
  await must("git", ["checkout", "--quiet", "-B", "base", commit], { cwd });
  const lock = (root: string): string => readFileSync(join(root, "package-lock.json"), "utf8");
  if (lock(cwd) === lock(ROOT)) symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  else await must("npm", ["ci", "--include=dev", "--ignore-scripts", "--prefer-offline"], { cwd, onOutput: log });
  return cwd;
}

/** Those of the settings that a checkout does not know yet. */
export function newerSettings(root: string, settings: Record<string, string>): string[] {
  const documented = readFileSync(join(root, "docs/settings.md"), "utf8");
  return Object.keys(settings).filter((key) => !documented.includes(`| \`${key}\` |`));
}
