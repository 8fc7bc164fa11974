/** Where a visitor and the owner find a deployment or the demo. */
import { existsSync, readFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { type Command, callSecretary, type Replies } from "../../agent/secretary/owner/route.ts";
import { PORTS } from "../../infra/boxes/ports.ts";
import { type Login, runOn } from "../../infra/boxes/ssh.ts";
import { deriveKeys, type Role } from "../../infra/settings/keys.ts";
import { DEMO_ACCESS_FILE, DEMO_PLACE_FILE, DEMO_STATE, type StackOptions, type TargetOptions } from "./options.ts";
import { findStack, openStack, retiredEdge, type Stack } from "./stack.ts";
import { withProgress } from "./terminal.ts";

export interface Place {
  site: string;
  irc: { host: string; port: number; tls: boolean };
  nick: string;
  owner: { nick: string; password: string };
}

export const OPENING = "Opening the stack…";

/** The demo's state folder, if the options name the demo. */
export function demoState({ demo, state }: TargetOptions): string | undefined {
  const folder = state ?? (demo ? DEMO_STATE : undefined);
  if (folder && !existsSync(join(folder, DEMO_PLACE_FILE)))
    throw new Error(`No demo has run in ${folder}. Start one with \`npm start\`.`);
  return folder;
}

export function placeOfDemo(state: string): Place {
  const { site, ircPort, nick, ownerNick } = JSON.parse(readFileSync(join(state, DEMO_PLACE_FILE), "utf8"));
  const password = deriveKeys(readFileSync(join(state, "root-secret"), "utf8"), 1).ircPassword("owner");
  const irc = { host: new URL(site).hostname, port: ircPort, tls: false };
  return { site, irc, nick, owner: { nick: ownerNick, password } };
}

export function placeOfStack({ settings, keys }: Stack): Place {
  return {
    site: `https://${settings.hostname}`,
    irc: { host: settings.ircHostname, port: PORTS.ircTls, tls: true },
    nick: settings.nick,
    owner: { nick: settings.ownerNick, password: keys.ircPassword("owner") },
  };
}

export async function findPlace(options: TargetOptions): Promise<Place> {
  const state = demoState(options);
  return state ? placeOfDemo(state) : placeOfStack(await withProgress(OPENING, openStack(options)));
}

export function ircSocket({ irc: { host, port, tls } }: Place): Socket {
  return tls ? connectTls({ host, port, servername: host }) : connect(port, host);
}

/** The edge outlives retirement, and so does the way into it. */
export async function findLogin(options: StackOptions, role: Role): Promise<Login> {
  const stack = await withProgress(OPENING, findStack(options));
  if ("logins" in stack) return stack.logins[role];
  const edge = role === "edge" && (await retiredEdge(stack));
  if (!edge) throw new Error(`The stack ${stack.name} has no ${role} now. Run \`pulumi up\`.`);
  return edge;
}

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
