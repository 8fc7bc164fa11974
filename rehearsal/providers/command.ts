/** Stands in for @pulumi/command's provider, with its rules on when a script runs and what a failure prints. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { z } from "zod";
import { type Outcome, run } from "../../scripts/processes.ts";
import { kind, type StandIn } from "./plugin.ts";

const Connection = z.strictObject({
  host: z.string(),
  port: z.number(),
  user: z.string(),
  privateKey: z.string(),
  hostKey: z.string().optional(),
  agentSocketPath: z.string().optional(),
  dialErrorLimit: z.number(),
  perDialTimeout: z.number(),
});
export type Connection = z.infer<typeof Connection>;

/** Runs a command on a box. `step` is the resource's name. */
export type Shell = (connection: Connection, command: string, stdin: string | Buffer, step: string) => Promise<Outcome>;

const scripts = {
  create: z.string().optional(),
  update: z.string().optional(),
  delete: z.string().optional(),
  stdin: z.string().optional(),
  logging: z.literal("none").optional(),
  addPreviousOutputInEnv: z.literal(false),
  triggers: z.array(z.unknown()).optional(),
};
const Remote = z.strictObject({ ...scripts, connection: Connection });
const Local = z.strictObject({ ...scripts, environment: z.record(z.string(), z.string()).optional() });
const Copy = z.strictObject({
  connection: Connection,
  source: z.looseObject({ path: z.string(), hash: z.string() }),
  remotePath: z.string().regex(/^[\w/.-]+$/),
  triggers: z.array(z.unknown()).optional(),
});

function succeeded(command: string, { status, stdout, stderr }: Outcome): { stdout: string; stderr: string } {
  if (status !== 0)
    throw new Error(`Process exited with status ${status}: running ${JSON.stringify(command)}:\n${stdout}${stderr}`);
  return { stdout: stdout.replace(/\n$/, ""), stderr: stderr.replace(/\n$/, "") };
}

function command<Inputs extends z.infer<z.ZodObject<typeof scripts>>>(
  inputs: z.ZodType<Inputs>,
  execute: (inputs: Inputs, script: string, name: string) => Promise<Outcome>,
) {
  const apply = async (given: Inputs, script: string | undefined, name: string): Promise<Inputs> => ({
    ...given,
    ...(script ? succeeded(script, await execute(given, script, name)) : { stdout: "", stderr: "" }),
  });
  return kind<Inputs, Inputs>({
    inputs,
    replaces: ["triggers"],
    volatile: ["stdout", "stderr"],
    create: async (given, name) => ({
      ...(await apply(given, given.create, name)),
      id: name + randomBytes(4).toString("hex"),
    }),
    update: (_, given, name) => apply(given, given.update ?? given.create, name),
    // With the script, the address and the keys that the last `up` saved.
    delete: async (old, name) => void (await apply(old, old.delete, name)),
  });
}

/** Where the engine runs. A real provider is its child, and hands that environment on to a local command. */
export interface Engine {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export function commandStandIn(ssh: Shell, engine: () => Engine): StandIn {
  // The provider calls on an SSH agent first, even if it has been given a key.
  const shell: Shell = async (connection, ...rest) => {
    const agent = connection.agentSocketPath ?? (engine().env.SSH_AUTH_SOCK || undefined);
    if (agent !== undefined) await once(connect({ path: agent }).end().resume(), "connect");
    return ssh(connection, ...rest);
  };
  const copy = async (inputs: z.infer<typeof Copy>, name: string): Promise<z.infer<typeof Copy>> => {
    const script = `mkdir -p "$(dirname ${inputs.remotePath})" && cat >${inputs.remotePath}`;
    succeeded(script, await shell(inputs.connection, script, readFileSync(inputs.source.path), name));
    return inputs;
  };
  return {
    kinds: {
      "command:remote:Command": command(Remote, ({ connection, stdin = "" }, script, name) =>
        shell(connection, script, stdin, name),
      ),
      "command:local:Command": command(Local, ({ environment, stdin = "" }, script) =>
        run("/bin/sh", ["-c", script], { stdin, cwd: engine().cwd, env: { ...engine().env, ...environment } }),
      ),
      "command:remote:CopyToRemote": kind({
        inputs: Copy,
        replaces: ["triggers"],
        create: async (inputs, name) => ({ ...(await copy(inputs, name)), id: randomBytes(4).toString("hex") }),
        // A new host alone is not copied to.
        update: (old, inputs, name) =>
          old.source.hash === inputs.source.hash && old.remotePath === inputs.remotePath ? inputs : copy(inputs, name),
      }),
    },
  };
}
