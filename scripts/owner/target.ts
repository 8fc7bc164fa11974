import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { callSecretary } from "../../agent/secretary/owner/call.ts";
import type { Command, Replies } from "../../agent/secretary/owner/route.ts";
import type { Login } from "../../infra/boxes/login.ts";
import { runOn } from "../stack/ssh.ts";
import { openStack } from "../stack/stack.ts";
import { DEMO_ACCESS_FILE, DEMO_STATE, type TargetOptions } from "./options.ts";

export type AskSecretary = <C extends Command>(command: C) => Promise<Replies[C["command"]]>;

const ON_OFFICE = "sudo -n node /opt/doorman/current/bin/owner.cjs /etc/doorman/secretary.json";

/** The secretary of the stack, over SSH, or of the demo. */
export async function reachSecretary(options: TargetOptions): Promise<AskSecretary> {
  if (options.demo || options.state) {
    const file = join(options.state ?? DEMO_STATE, DEMO_ACCESS_FILE);
    if (!existsSync(file))
      throw new Error(`No demo has run in ${options.state ?? DEMO_STATE}. Start one with \`npm start\`.`);
    return (command) => callSecretary(JSON.parse(readFileSync(file, "utf8")), command);
  }
  return secretaryOn((await openStack(options)).logins.office);
}

export function secretaryOn(office: Login): AskSecretary {
  return async (command) => JSON.parse(String(await runOn(office, ON_OFFICE, JSON.stringify(command))));
}
