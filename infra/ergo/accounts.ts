import { SECRETARY_NICK } from "../../agent/contract/chat.ts";
import type { Keys } from "../keys.ts";

export interface Nicks {
  nick: string;
  ownerNick: string;
}

/** The steward registers the others and founds the channels. It is online only during a deployment. */
export type Accounts = Record<"doorman" | "secretary" | "owner" | "steward", { nick: string; password: string }>;

export const STEWARD_NICK = "steward";

export function accountsOf({ nick, ownerNick }: Nicks, keys: Keys): Accounts {
  return {
    doorman: { nick, password: keys.ircPassword("doorman") },
    secretary: { nick: SECRETARY_NICK, password: keys.ircPassword("secretary") },
    owner: { nick: ownerNick, password: keys.ircPassword("owner") },
    steward: { nick: STEWARD_NICK, password: keys.ircPassword("steward") },
  };
}
