/** Runs on the office as root, for the `doorman` command: one command in, and the secretary's reply out. */
import { readFileSync } from "node:fs";
import { start } from "../../runtime/program.ts";
import { type Command, callSecretary } from "./route.ts";

const [configFile = ""] = process.argv.slice(2);

start(async (command: Command) => {
  console.log(JSON.stringify(await callSecretary(JSON.parse(readFileSync(configFile, "utf8")), command)));
});
