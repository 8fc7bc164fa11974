/** The command line. Run by itself, this only reports a mistake in it. */
import { Command, Option } from "commander";
import { drillNames } from "./drills/harness/drill.ts";

export interface Choices {
  check?: true;
  drill?: string[];
  bare?: true;
  oneServer?: true;
}

const command = new Command("npm run rehearse --")
  .description("Deploy with the real Pulumi engine onto virtual machines, and leave the system up until Ctrl-C.")
  .option("--check", "test the system, retire it, and exit 0 only if all is well")
  .option("--bare", "start from an image that has none of the deployment's packages, which takes longer")
  .option("--one-server", "put the office on the edge, with no tailnet")
  .addOption(
    new Option(
      "--drill <names...>",
      "run drills on one deployment, and exit 0 only if all pass; with --check, before it retires",
    ).choices(["all", ...drillNames()]),
  );

export const choices: Choices = command.parse().opts<Choices>();
