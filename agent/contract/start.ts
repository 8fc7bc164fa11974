import { json } from "node:stream/consumers";
import { explain, log } from "./log.ts";

/** Runs a program with the JSON on its standard input, where no other process can read a secret in it. */
export function start<Config>(program: (config: Config) => unknown): void {
  json(process.stdin)
    .then((config) => program(config as Config))
    .catch((error) => {
      log(explain(error));
      process.exit(1);
    });
}
