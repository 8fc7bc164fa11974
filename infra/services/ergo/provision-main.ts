import { start } from "../../../agent/runtime/program.ts";
import { PORTS } from "../../boxes/ports.ts";
import type { Accounts } from "./config.ts";
import { provision } from "./provision.ts";

start((accounts: Accounts) => provision(PORTS.irc, accounts, process.argv[2] === "quiet"));
