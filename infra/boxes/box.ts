import { join, resolve } from "node:path";
import { local, remote, type types } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import type { Found } from "../clouds/survey.ts";
import type { Machine } from "../hetzner/servers.ts";
import type { LastStep, Task } from "../retire/last-step.ts";
import { bundle } from "../services/bundle.ts";
import type { Role } from "../settings/keys.ts";
import { loginTo, type Plan } from "../settings/plan.ts";
import { digest, type Files, shellQuoted, shipped, tar, under, writeFiles } from "./files.ts";
import { hardeningFiles, packages } from "./hardening.ts";
import { ufwRules } from "./ports.ts";
import type { Login } from "./ssh.ts";

/**
 * Runs one of our programs on the owner's machine, with JSON on its standard input. The program travels in the state,
 * because a plain destroy runs none of our code, and the checkout may have moved.
 */
export function localStep<Input>(
  name: string,
  { on, program, input }: { on: "create" | "delete"; program: string; input: pulumi.Output<Input> | Input },
  options: pulumi.CustomResourceOptions,
): local.Command {
  const args = {
    environment: { DOORMAN_PROGRAM: bundle(program) },
    [on]: 'node --input-type=commonjs -e "$DOORMAN_PROGRAM"',
    stdin: pulumi.secret(pulumi.jsonStringify(input)),
    addPreviousOutputInEnv: false,
  };
  return new local.Command(name, args, options);
}

export interface Step {
  /** Shell variables for the script. */
  values?: Record<string, pulumi.Input<string | number>>;
  /** Put beside the script, where only root can read them, for as long as it runs. */
  files?: pulumi.Input<Record<string, pulumi.Input<string>>>;
  dependsOn?: pulumi.Resource[];
}

/** Attempts at most five seconds apart. The provider's default of 10 is over long before a first boot is. */
const DIAL_ATTEMPTS = 120;

/** A machine of the owner's is running already, and may ban an address that keeps failing to log in. */
const OWN_MACHINE_DIAL_ATTEMPTS = 3;

const UNPACK = shipped("infra/boxes/steps/unpack.sh").replace(/^#.*\n/gm, "");

export interface Context {
  plan: Plan;
  found: Found;
  /** See `agentSocketFor`. */
  agentSocket: string | undefined;
  parent: pulumi.Resource;
}

/**
 * A machine as seen over SSH. Making one hardens it or, if it is the owner's own, only makes room in it. Everything
 * else is a step that runs after that. An office that is given the edge shares that machine.
 */
export class Box {
  readonly serverId: pulumi.Output<string>;
  readonly address: pulumi.Output<string>;
  /** Holds its agent's releases. The secretary's is the same on every machine, since the owner's commands look there. */
  readonly home: string;
  #role: Role;
  #login: Omit<Login, "host">;
  #server: pulumi.Output<LastStep["server"]>;
  #dialAttempts = DIAL_ATTEMPTS;
  #uploads = "/home/deploy/releases";
  #context: Context;
  #hardened: pulumi.Resource[] = [];

  constructor(role: Role, machine: Machine | Login | Box, context: Context) {
    const { settings, keys } = context.plan;
    this.#role = role;
    this.#context = context;
    this.#login = loginTo(role, settings, keys);
    this.home = role === "edge" && settings.office === "edge" ? "/opt/doorman/edge" : "/opt/doorman";
    if (machine instanceof Box) {
      this.serverId = machine.serverId;
      this.address = machine.address;
      this.#server = machine.#server;
      this.#uploads += "/office";
      this.#hardened = machine.#hardened;
      return;
    }
    if (!("server" in machine)) {
      this.serverId = pulumi.output(digest(machine.hostKey));
      this.address = pulumi.output(machine.host);
      this.#server = pulumi.output(undefined);
      this.#dialAttempts = OWN_MACHINE_DIAL_ATTEMPTS;
      this.#uploads = "/var/lib/doorman-guest/releases";
      const values = { NAME: settings.name, TAILNET_ADDRESS: settings.officeTailnetAddress ?? "" };
      this.#hardened = [this.step("move-in", { values })];
      this.#hardened = [this.stepOnDestroy("move-out", { values })];
      return;
    }
    const { hetznerApiUrl, hetznerToken } = settings;
    this.serverId = machine.id;
    this.address = machine.ipv4;
    this.#server = machine.id.apply((id) => ({ id, hetznerApiUrl, hetznerToken }));
    const values = { PACKAGES: [...packages("base"), ...packages(role)].join(" ") };
    const files = {
      ...under("files", hardeningFiles(settings, keys.ssh[role])),
      "ufw-rules": `${ufwRules(role, settings.sshPort, context.found.zone.ranges).join("\n")}\n`,
    };
    this.#hardened = [this.step("base", { values, files, dependsOn: machine.after })];
  }

  /**
   * Runs steps/NAME.sh as root, and again whenever it or anything given to it changes. All of that travels on
   * standard input, because a failure prints the command and any user can see it in the process list.
   */
  step(name: string, step: Step): remote.Command {
    return new remote.Command(
      `${this.#role}-${name}`,
      {
        connection: this.#connection,
        create: UNPACK,
        stdin: pulumi.secret(this.#pack(name, step)),
        logging: "none",
        addPreviousOutputInEnv: false,
      },
      { parent: this.#context.parent, dependsOn: [...this.#hardened, ...(step.dependsOn ?? [])] },
    );
  }

  stepOnDestroy(name: string, step: Step): pulumi.Resource {
    const task = this.#pack(name, step).apply((stdin) => ({ command: UNPACK, stdin }));
    return this.onDestroy(name, task, step.dependsOn ?? []);
  }

  /** Must never be replaced or renamed: the old one's task would run in the middle of an `up`. */
  onDestroy(name: string, task: pulumi.Input<Task>, dependsOn: pulumi.Resource[]): pulumi.Resource {
    const input = pulumi.output({ login: { ...this.#login, host: this.address }, server: this.#server, task });
    return localStep(
      `${this.#role}-${name}`,
      { on: "delete", program: "infra/retire/last-step.ts", input },
      { parent: this.#context.parent, dependsOn: [...this.#hardened, ...dependsOn] },
    );
  }

  get #connection(): types.input.remote.ConnectionArgs {
    const { agentSocket } = this.#context;
    const dialling = { dialErrorLimit: this.#dialAttempts, ...(agentSocket && { agentSocketPath: agentSocket }) };
    return { ...this.#login, host: this.address, ...dialling };
  }

  #pack(name: string, { values = {}, files = {} }: Step): pulumi.Output<string> {
    const scripts = {
      "step.sh": shipped(`infra/boxes/steps/${name}.sh`),
      "common.sh": shipped("infra/boxes/steps/common.sh"),
    };
    return pulumi
      .output({ values: { SERVER_ID: this.serverId, UPLOADS: this.#uploads, AGENT_HOME: this.home, ...values }, files })
      .apply(({ values, files }) => {
        const variables = Object.entries(values).map(([key, value]) => `${key}=${shellQuoted(value)}\n`);
        return tar({ ...scripts, "values.sh": variables.join(""), ...files }).toString("base64");
      });
  }

  /** Copies a release to the box. Unlike a step's files it stays out of the state, and it holds no secret. */
  upload(files: Files, what = "release"): { id: string; copy: remote.CopyToRemote } {
    const archive = tar(files);
    const id = digest(archive);
    const name = `${pulumi.getStack()}-${this.#role}-${what}.tar`;
    const folder = resolve(this.#context.plan.projectFolder, ".doorman/releases");
    writeFiles(folder, { [name]: archive });
    const copy = new remote.CopyToRemote(
      `${this.#role}-${what}`,
      {
        connection: this.#connection,
        source: new pulumi.asset.FileAsset(join(folder, name)),
        remotePath: `${this.#uploads}/${id}.tar`,
        // The provider would not notice a new server by itself.
        triggers: [this.serverId],
      },
      { parent: this.#context.parent, dependsOn: this.#hardened },
    );
    return { id, copy };
  }
}
