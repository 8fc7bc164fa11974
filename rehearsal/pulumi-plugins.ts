/** Finds the two parts of Pulumi that an ordinary installation has and a CLI built from its Go module lacks. */
import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

function find(program: string, folders: string[] = []): string | undefined {
  const all = [...(process.env.PATH ?? "").split(delimiter), ...folders];
  return all.map((folder) => join(folder, program)).find(existsSync);
}

export function hasLanguageHost(): boolean {
  const cli = find("pulumi");
  if (!cli) throw new Error("The Pulumi CLI is not on PATH. `npm test` and `npm run rehearse` install it.");
  return Boolean(find("pulumi-language-nodejs", [dirname(realpathSync(cli))]));
}

/** The folder that holds the real command provider. */
export function commandProviderFolder(): string | undefined {
  const { version } = createRequire(import.meta.url)("@pulumi/command/package.json");
  const home = process.env.PULUMI_HOME ?? join(homedir(), ".pulumi");
  const found = find("pulumi-resource-command", [join(home, "plugins", `resource-command-v${version}`)]);
  return found && dirname(found);
}
