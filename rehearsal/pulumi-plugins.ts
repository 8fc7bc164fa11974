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

/** The version of a provider that its SDK asks for. */
export function pluginVersion(name: string): string {
  return createRequire(import.meta.url)(`@pulumi/${name}/package.json`).version;
}

/** The folder that holds the real command provider. */
export function commandProviderFolder(): string | undefined {
  const home = process.env.PULUMI_HOME ?? join(homedir(), ".pulumi");
  const found = find("pulumi-resource-command", [
    join(home, "plugins", `resource-command-v${pluginVersion("command")}`),
  ]);
  return found && dirname(found);
}
