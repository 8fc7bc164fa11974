import { execute } from "../../infra/execute.ts";
import { failed, ok, type Verdict } from "../status/checks.ts";

/** `pulumi up` and `pulumi destroy` take each of these from PATH. */
const TOOLS = {
  pulumi: { ask: "version", least: "3.252", source: "pulumi.com/docs/install" },
  node: { ask: "--version", least: "22.18", source: "nodejs.org" },
  git: { ask: "--version", least: "0", source: "your package manager" },
  ssh: { ask: "-V", least: "0", source: "your package manager, as OpenSSH's client" },
};

/** What each tool said when asked for its version, or undefined if it is not there. */
export function judgeTools(said: Record<string, string | undefined>): Verdict {
  const found: string[] = [];
  const faults: string[] = [];
  for (const [tool, { least, source }] of Object.entries(TOOLS)) {
    const version = /\d+\.\d+(\.\d+)?/.exec(said[tool] ?? "")?.[0];
    if (said[tool] === undefined) faults.push(`${tool} is not on PATH. Install it from ${source}.`);
    else if (version && version.localeCompare(least, "en", { numeric: true }) < 0)
      faults.push(`${tool} is ${version}, and ${least} or later is needed. Get it from ${source}.`);
    else found.push(`${tool} ${version ?? "of an unknown version"}`);
  }
  return faults.length > 0 ? failed(faults) : ok(`${found.join(", ")}.`);
}

export async function checkTools(): Promise<Verdict> {
  const asked = Object.entries(TOOLS).map(async ([tool, { ask }]) => {
    const outcome = await execute(tool, [ask]).catch(() => undefined);
    return [tool, outcome && `${outcome.stdout}${outcome.stderr}`];
  });
  return judgeTools(Object.fromEntries(await Promise.all(asked)));
}
