/** Someone about to run `doorman init`: a home folder, an SSH key, accounts and a clone. */

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { parseDocument } from "yaml";
import { ROOT } from "../../infra/package/root.ts";
import { must, type Outcome, run } from "../../scripts/processes.ts";
import { type AtEnd, DOORMAN, serveModel } from "./demo.ts";
import { GitHubStandIn } from "./github.ts";
import { RecordingBoxes } from "./recording-boxes.ts";
import { EXAMPLE, scratch } from "./scratch.ts";
import { API_KEY, startStandIns } from "./stand-ins.ts";

export const PASSPHRASE = "correct horse passphraseCanary";
export const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample ada@laptop";

/** Stand-ins for the owner's accounts, until the test or the file ends, and the settings that lead to them. */
export async function openAccounts(atEnd: AtEnd = after) {
  const folder = scratch();
  const boxes = new RecordingBoxes(folder);
  const [standIns, model, github] = await Promise.all([
    startStandIns(folder, boxes, boxes.shell),
    serveModel(atEnd),
    new GitHubStandIn().start(),
  ]);
  atEnd(() => Promise.all([standIns.close(), github.stop()]));
  const { hetznerApiUrl, cloudflareApiUrl, tailscaleApiUrl } = standIns.settings;
  const urls = { hetznerApiUrl, cloudflareApiUrl, tailscaleApiUrl, modelUrl: model.url, githubApiUrl: github.url };
  const tokens = {
    hetznerToken: standIns.hetzner.token,
    cloudflareToken: standIns.cloudflare.token,
    tailscaleToken: standIns.tailscale.token,
    anthropicKey: API_KEY,
  };
  const flags = Object.entries(urls).flatMap(([key, url]) => ["--set", `${key}=${url}`]);
  return { ...standIns, github, urls, tokens, flags };
}

export class Newcomer {
  readonly home = scratch({
    ".ssh/id_ed25519.pub": `${PUBLIC_KEY}\n`,
    // The real CLI, behind a record of its arguments.
    "bin/pulumi": '#!/bin/sh\necho "$@" >>"$HOME/arguments"\nexec "$REAL_PULUMI" "$@"\n',
  });
  /** The files of a clone that init reads or writes. */
  readonly clone = join(this.home, "doorman");
  readonly env: NodeJS.ProcessEnv = {
    PATH: [join(this.home, "bin"), process.env.PATH].join(delimiter),
    HOME: this.home,
    USER: "ada",
    TZ: "Europe/Lisbon",
    REAL_PULUMI: execFileSync("sh", ["-c", "command -v pulumi"], { encoding: "utf8" }).trim(),
    PULUMI_HOME: join(this.home, ".pulumi"),
    PULUMI_SKIP_UPDATE_CHECK: "true",
  };

  constructor() {
    chmodSync(join(this.home, "bin/pulumi"), 0o755);
    cpSync(EXAMPLE, this.clone, { recursive: true });
    cpSync(join(ROOT, "package.json"), join(this.clone, "package.json"));
    // In an owner's clone this names their real state, which no test may touch.
    const project = parseDocument(readFileSync(join(ROOT, "Pulumi.yaml"), "utf8"));
    project.delete("backend");
    writeFileSync(join(this.clone, "Pulumi.yaml"), project.toString({ lineWidth: 0 }));
  }

  init(args: string[], env: NodeJS.ProcessEnv = {}, stdin = ""): Promise<Outcome> {
    return run(DOORMAN, ["init", ...args], { cwd: this.clone, env: { ...this.env, ...env }, stdin });
  }

  /** With no backend or stack named, as after init. */
  pulumi(args: string[], stdin = ""): Promise<string> {
    const env = { ...this.env, PULUMI_CONFIG_PASSPHRASE: PASSPHRASE };
    return must(this.env.REAL_PULUMI as string, [...args, "--non-interactive"], { cwd: this.clone, env, stdin });
  }

  async config(): Promise<Record<string, string>> {
    const shown: Record<string, { value: string }> = JSON.parse(
      await this.pulumi(["config", "--show-secrets", "--json"]),
    );
    return Object.fromEntries(Object.entries(shown).map(([key, { value }]) => [key.replace("doorman:", ""), value]));
  }

  /** A file under the home folder, or nothing. */
  read(path: string): string | undefined {
    return existsSync(join(this.home, path)) ? readFileSync(join(this.home, path), "utf8") : undefined;
  }
}
