/** What a plain `pulumi up` needs on the owner's PATH. */
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { shellQuoted } from "../../infra/files.ts";

const INSTALL_PULUMI = "Get it from https://www.pulumi.com/docs/install/ (it needs no account), then run this again.";

function versionOf(program: string, flag: string, PATH = process.env.PATH): string | undefined {
  const { stdout } = spawnSync(program, [flag], { encoding: "utf8", env: { ...process.env, PATH } });
  return /\d+\.\d+/.exec(stdout ?? "")?.[0];
}

function isBefore(version: string, minimum: string): boolean {
  return version.localeCompare(minimum, "en", { numeric: true }) < 0;
}

export function checkPulumi(): void {
  const version = versionOf("pulumi", "version");
  if (!version) throw new Error(`Pulumi is not installed, or not on PATH. ${INSTALL_PULUMI}`);
  if (isBefore(version, "3.252"))
    throw new Error(`Pulumi ${version} is too old: it takes 3.252 or later. ${INSTALL_PULUMI}`);
}

/** The `doorman` command brings its own Node where it must. Pulumi does not know of that one. */
export function commandForNode(): string | undefined {
  const version = versionOf("node", "--version", process.env.DOORMAN_CALLER_PATH);
  if (version && !isBefore(version, "22.18")) return undefined;
  return `export PATH=${shellQuoted(dirname(process.execPath))}:"$PATH"  # Pulumi needs Node 22.18 or later`;
}
