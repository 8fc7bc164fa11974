import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeBase64, hashSync } from "bcryptjs";
import { parseDocument } from "yaml";
import { SECRETARY_NICK, STEWARD_NICK } from "../../../agent/protocol/chat.ts";
import type { Keys } from "../../settings/keys.ts";

export interface Nicks {
  nick: string;
  ownerNick: string;
}

/** The steward registers the others and founds the channels. It is online only during a deployment. */
export type Accounts = Record<"doorman" | "secretary" | "owner" | "steward", { nick: string; password: string }>;

export function accountsOf({ nick, ownerNick }: Nicks, keys: Keys): Accounts {
  return {
    doorman: { nick, password: keys.ircPassword("doorman") },
    secretary: { nick: SECRETARY_NICK, password: keys.ircPassword("secretary") },
    owner: { nick: ownerNick, password: keys.ircPassword("owner") },
    steward: { nick: STEWARD_NICK, password: keys.ircPassword("steward") },
  };
}

export interface ErgoPlan {
  serverName: string;
  /** Ergo's own listener settings, by address. */
  listeners: Record<string, object>;
  origins: string[];
  /** Where the rendered files will be. */
  folder: string;
}

/** Ergo's files by name, for the edge and the demo alike. */
export function renderErgo(plan: ErgoPlan, nicks: Nicks, keys: Keys): Record<"ircd.yaml" | "motd.txt", string> {
  const read = (name: string): string => readFileSync(join(import.meta.dirname, name), "utf8");
  const accounts = accountsOf(nicks, keys);
  const oper = (role: keyof Accounts, privileges: string, modes?: string): [string, object] => {
    const salt = `$2a$04$${encodeBase64(keys.ircSalt(role), 16)}`;
    return [
      accounts[role].nick,
      { class: privileges, hidden: true, modes, password: hashSync(accounts[role].password, salt) },
    ];
  };
  // The doorman is told of every change of nick and every quit, so that it knows who holds a nick.
  const opers = Object.fromEntries([
    oper("doorman", "doorman", "+s nq"),
    oper("secretary", "agent"),
    oper("steward", "steward"),
  ]);
  const config = parseDocument(read("ircd.yaml"));
  config.setIn(["server", "name"], plan.serverName);
  config.setIn(["server", "listeners"], config.createNode(plan.listeners));
  config.setIn(["server", "websockets", "allowed-origins"], config.createNode(plan.origins));
  config.setIn(["server", "motd"], join(plan.folder, "motd.txt"));
  config.set("opers", config.createNode(opers));
  return { "ircd.yaml": config.toString(), "motd.txt": read("motd.txt") };
}
