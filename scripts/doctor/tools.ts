import { spawnSync } from "node:child_process";
import { failed, ok, type Verdict } from "../status/checks.ts";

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
