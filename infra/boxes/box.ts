import { join, resolve } from "node:path";
import { remote, type types } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { digest, type Files, shellQuoted, shipped, tar, under, writeFiles } from "../files.ts";
import type { Machine } from "../hetzner/servers.ts";
import type { Role } from "../keys.ts";
import type { Plan } from "../plan.ts";
import type { Found } from "../survey.ts";
import { hardeningFiles, packages } from "./hardening.ts";
import { loginTo } from "./login.ts";
import { ufwRules } from "./ufw.ts";

export interface Step {
  /** Shell variables for the script. */
  values?: Record<string, pulumi.Input<string | number>>;
  /** Put beside the script, where only root can read them, for as long as it runs. */
  files?: pulumi.Input<Record<string, pulumi.Input<string>>>;
  dependsOn?: pulumi.Resource[];
  /** A step that runs on `delete` must never be replaced: the old one's script would run after the new one's. */
  on?: "create" | "delete";
}

/** Attempts at most five seconds apart. The provider's default of 10 is over long before a first boot is. */
const DIAL_ATTEMPTS = 120;

/** A server as seen over SSH. Making one hardens it; everything else is a step that runs after that. */
export class Box {
  readonly serverId: pulumi.Output<string>;
  #role: Role;
  #connection: types.input.remote.ConnectionArgs;
  #parent: pulumi.Resource;
  #projectFolder: string;
  #hardened: pulumi.Resource[] = [];

  constructor(
    role: Role,
    machine: Machine,
    { settings, keys, projectFolder }: Plan,
    { zone }: Found,
    parent: pulumi.Resource,
  ) {
    this.serverId = machine.server.id;
    this.#role = role;
    this.#parent = parent;
    this.#projectFolder = projectFolder;
    this.#connection = { host: machine.ipv4, ...loginTo(role, settings, keys), dialErrorLimit: DIAL_ATTEMPTS };
    const values = { PACKAGES: [...packages("base"), ...packages(role)].join(" ") };
    const files = {
      ...under("files", hardeningFiles(settings, keys.ssh[role])),
      "ufw-rules": `${ufwRules(role, settings.sshPort, zone.ranges).join("\n")}\n`,
    };
    this.#hardened = [this.step("base", { values, files })];
  }

  /**
   * Runs steps/NAME.sh as root, and again whenever it or anything given to it changes. All of that travels on
   * standard input, because a failure prints the command and any user can see it in the process list.
   */
  step(name: string, { values = {}, files = {}, dependsOn = [], on = "create" }: Step): remote.Command {
    const scripts = {
      "step.sh": shipped(`infra/boxes/steps/${name}.sh`),
      "common.sh": shipped("infra/boxes/steps/common.sh"),
    };
    const stdin = pulumi
      .output({ values: { SERVER_ID: this.serverId, ...values }, files })
      .apply(({ values, files }) => {
        const variables = Object.entries(values).map(([key, value]) => `${key}=${shellQuoted(value)}\n`);
        return tar({ ...scripts, "values.sh": variables.join(""), ...files }).toString("base64");
      });
    return new remote.Command(
      `${this.#role}-${name}`,
      {
        connection: this.#connection,
        [on]: shipped("infra/boxes/steps/unpack.sh").replace(/^#.*\n/gm, ""),
        stdin: pulumi.secret(stdin),
        logging: "none",
        addPreviousOutputInEnv: false,
      },
      { parent: this.#parent, dependsOn: [...this.#hardened, ...dependsOn] },
    );
  }

  /** Copies a release to the box. Unlike a step's files it stays out of the state, and it holds no secret. */
  upload(files: Files, what = "release"): { id: string; copy: remote.CopyToRemote } {
    const archive = tar(files);
    const id = digest(archive);
    const name = `${pulumi.getStack()}-${this.#role}-${what}.tar`;
    const folder = resolve(this.#projectFolder, ".doorman/releases");
    writeFiles(folder, { [name]: archive });
    const copy = new remote.CopyToRemote(
      `${this.#role}-${what}`,
      {
        connection: this.#connection,
        source: new pulumi.asset.FileAsset(join(folder, name)),
        remotePath: `/home/deploy/releases/${id}.tar`,
        // The provider would not notice a new server by itself.
        triggers: [this.serverId],
      },
      { parent: this.#parent, dependsOn: this.#hardened },
    );
    return { id, copy };
  }
}
