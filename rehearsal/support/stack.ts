import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { shellQuoted } from "../../infra/boxes/files.ts";
import { ROOT } from "../../infra/package/root.ts";
import { SECRET_SETTINGS } from "../../infra/settings/settings.ts";
import { findProgram, hasLanguageHost } from "../../scripts/preview/pulumi.ts";
import { must, run } from "../../scripts/processes.ts";
import type { Engine } from "../providers/command.ts";
import { pluginVersion } from "../providers/plugin.ts";

/** The folder that holds the real command provider. */
export function commandProviderFolder(): string | undefined {
  const home = process.env.PULUMI_HOME ?? join(homedir(), ".pulumi");
  const found = findProgram("pulumi-resource-command", [
    join(home, "plugins", `resource-command-v${pluginVersion("command")}`),
  ]);
  return found && dirname(found);
}

const INLINE = join(import.meta.dirname, "inline.ts");
const DEADLINE_MS = 45 * 60_000;

export interface Result {
  ok: boolean;
  output: string;
}

/** The project's own program and Pulumi.yaml on the real engine, with a state, a home and settings of its own. */
export class Stack {
  static #byProviders = new Map<string, Stack>();
  readonly folder: string;
  /** What `pulumi` needs in its environment to work on this stack. */
  readonly variables: Record<string, string>;
  #checkout = ROOT;
  onOutput: ((text: string) => void) | undefined;

  private constructor(folder: string, providers: string) {
    this.folder = folder;
    this.variables = {
      PATH: [join(folder, "bin"), process.env.PATH, commandProviderFolder()].filter(Boolean).join(delimiter),
      PULUMI_HOME: join(folder, "home"),
      PULUMI_BACKEND_URL: `file://${folder}`,
      PULUMI_STACK: "rehearsal",
      PULUMI_CONFIG_PASSPHRASE: "rehearsal",
      PULUMI_DEBUG_PROVIDERS: providers,
      PULUMI_SKIP_UPDATE_CHECK: "true",
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
      NO_COLOR: "1",
    };
  }

  static async create(folder: string, providers: string, settings: Record<string, string>): Promise<Stack> {
    mkdirSync(folder, { recursive: true });
    const stack = new Stack(folder, providers);
    Stack.#byProviders.set(providers, stack);
    stack.useCheckout(ROOT);
    await stack.pulumi("stack", "init", "rehearsal");
    await stack.set(settings);
    return stack;
  }

  static find(providers: string): Stack | undefined {
    return Stack.#byProviders.get(providers);
  }

  /** Where and with what environment the engine runs that calls these providers. */
  static served(providers: string): Engine {
    const stack = Stack.find(providers);
    if (!stack) throw new Error("No stack uses these providers.");
    return stack.#options();
  }

  /** Puts a shell script on the PATH of Pulumi and the `doorman` command. */
  install(name: string, script: string, folder = "bin"): void {
    mkdirSync(join(this.folder, folder), { recursive: true });
    writeFileSync(join(this.folder, folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** The `doorman` command, with what the owner types at its questions. */
  async doorman(args: string[], typed = ""): Promise<Result> {
    const options = this.#options();
    if (!hasLanguageHost()) {
      const inline = [process.execPath, INLINE].map(shellQuoted).join(" ");
      const path = `PATH=${shellQuoted(options.env.PATH ?? "")}`;
      this.install("pulumi", `${path}\n[ "$1" != up ] || exec ${inline} up\nexec pulumi "$@"`, "inline");
      options.env.PATH = [join(this.folder, "inline"), options.env.PATH].join(delimiter);
    }
    const main = join(this.#checkout, "scripts/main.ts");
    const { status, stdout, stderr } = await run(process.execPath, [main, ...args], {
      ...options,
      stdin: typed,
      onOutput: this.onOutput,
    });
    return { ok: status === 0, output: stdout + stderr };
  }

  /** From now on the program, its packages and the `doorman` command are those of this checkout. */
  useCheckout(root: string): void {
    this.#checkout = root;
    for (const file of ["Pulumi.yaml", "package.json", "package-lock.json"])
      copyFileSync(join(root, file), join(this.folder, file));
    for (const link of ["infra", "node_modules"]) {
      rmSync(join(this.folder, link), { force: true });
      symlinkSync(join(root, link), join(this.folder, link));
    }
  }

  pulumi(...args: string[]): Promise<string> {
    return must("pulumi", [...args, "--non-interactive"], this.#options());
  }

  async set(settings: Record<string, string>): Promise<void> {
    const flag = (key: string): string => (SECRET_SETTINGS.includes(key) ? "--secret" : "--plaintext");
    await this.pulumi(
      "config",
      "set-all",
      ...Object.entries(settings).flatMap(([key, value]) => [flag(key), `${key}=${value}`]),
    );
  }

  up(): Promise<Result> {
    return hasLanguageHost() ? this.#operate("pulumi", ["up", "--yes"]) : this.#inline("up");
  }

  preview(): Promise<Result> {
    return hasLanguageHost() ? this.#operate("pulumi", ["preview"]) : this.#inline("preview");
  }

  refresh(): Promise<Result> {
    return this.#operate("pulumi", ["refresh", "--yes", "--skip-preview"]);
  }

  /** Always the plain command, which does not run the program. */
  destroy(): Promise<Result> {
    return this.#operate("pulumi", ["destroy", "--yes", "--skip-preview"]);
  }

  /** The engine's own count of what the last operation did, by kind of step. */
  async lastChanges(): Promise<Record<string, number>> {
    return JSON.parse(await this.pulumi("stack", "history", "--json", "--page-size", "1"))[0].resourceChanges;
  }

  #inline(operation: string): Promise<Result> {
    return this.#operate(process.execPath, [INLINE, operation]);
  }

  async #operate(command: string, args: string[]): Promise<Result> {
    const { status, stdout, stderr } = await run(command, args, { ...this.#options(), onOutput: this.onOutput });
    return { ok: status === 0, output: stdout + stderr };
  }

  /** Nothing is inherited, so no token or agent of the user's can reach a rehearsal. */
  #options(): { cwd: string; env: Record<string, string>; timeout: number } {
    return { cwd: this.folder, env: { ...this.variables, HOME: this.folder, USER: "rehearsal" }, timeout: DEADLINE_MS };
  }
}
