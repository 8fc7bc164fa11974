/** What a plain `pulumi up` needs on the owner's PATH. */
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { shellQuoted } from "../../infra/boxes/files.ts";
import { failed, ok, type Verdict } from "./verdict.ts";

/** `pulumi up` and `pulumi destroy` take each of these from PATH. */
export const TOOLS = {
  pulumi: { ask: "version", least: "3.252", source: "pulumi.com/docs/install" },
  node: { ask: "--version", least: "22.18", source: "nodejs.org" },
  git: { ask: "--version", least: "0", source: "your package manager" },
  ssh: { ask: "-V", least: "0", source: "your package manager, as OpenSSH's client" },
};

type Tool = keyof typeof TOOLS;

const NAMES = Object.keys(TOOLS) as Tool[];

/** On the owner's own PATH. The `doorman` command brings its own Node where it must, and Pulumi does not know of that. */
export function askVersion(tool: Tool): string | undefined {
  const env = { ...process.env, PATH: process.env.DOORMAN_CALLER_PATH ?? process.env.PATH };
  const { error, stdout, stderr } = spawnSync(tool, [TOOLS[tool].ask], { encoding: "utf8", env });
  return error ? undefined : stdout + stderr;
}

export function versionIn(said: string | undefined): string | undefined {
  return /\d+\.\d+(\.\d+)?/.exec(said ?? "")?.[0];
}

export function isTooOld(tool: Tool, version: string): boolean {
  return version.localeCompare(TOOLS[tool].least, "en", { numeric: true }) < 0;
}

/** What each tool said when asked for its version, or undefined if it is not there. */
export function judgeTools(said: Record<string, string | undefined>): Verdict {
  const found: string[] = [];
  const faults: string[] = [];
  for (const tool of NAMES) {
    const { least, source } = TOOLS[tool];
    const version = versionIn(said[tool]);
    if (said[tool] === undefined) faults.push(`${tool} is not on PATH. Install it from ${source}.`);
    else if (version && isTooOld(tool, version))
      faults.push(`${tool} is ${version}, and ${least} or later is needed. Get it from ${source}.`);
    else found.push(`${tool} ${version ?? "of an unknown version"}`);
  }
  return faults.length > 0 ? failed(faults) : ok(`${found.join(", ")}.`);
}

export function checkTools(): Verdict {
  return judgeTools(Object.fromEntries(NAMES.map((tool) => [tool, askVersion(tool)])));
}

const INSTALL_PULUMI = "Get it from https://www.pulumi.com/docs/install/ (it needs no account), then run this again.";

export function checkPulumi(): void {
  const version = versionIn(askVersion("pulumi"));
  if (!version) throw new Error(`Pulumi is not installed, or not on PATH. ${INSTALL_PULUMI}`);
  if (isTooOld("pulumi", version))
    throw new Error(`Pulumi ${version} is too old: it takes ${TOOLS.pulumi.least} or later. ${INSTALL_PULUMI}`);
}

/** Gives Pulumi the Node that runs this command, if the owner's own will not do. */
export function commandForNode(): string | undefined {
  const version = versionIn(askVersion("node"));
  if (version && !isTooOld("node", version)) return undefined;
  return `export PATH=${shellQuoted(dirname(process.execPath))}:"$PATH"  # Pulumi needs Node ${TOOLS.node.least} or later`;
}
