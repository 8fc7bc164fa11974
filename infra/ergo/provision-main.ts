import { start } from "../../agent/contract/start.ts";
import { PORTS } from "../ports.ts";
import type { Accounts } from "./accounts.ts";
import { provision } from "./provision.ts";

start((accounts: Accounts) => provision(PORTS.irc, accounts, process.argv[2] === "quiet"));
