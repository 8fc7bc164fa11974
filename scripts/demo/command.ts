import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import type { z } from "zod";
import { AgentSettings, Settings } from "../../infra/settings.ts";
import { DEMO_STATE } from "../owner/options.ts";
import { ROOT } from "../package/root.ts";
import { interruption, Processes } from "./processes.ts";

interface Options {
  profile: string;
  port: number;
  ircPort: number;
  state: string;
  modelUrl: string;
  set: Record<string, string>;
}

function port(given: string): number {
  if (!/^\d+$/.test(given) || Number(given) > 65535) throw new InvalidArgumentError("A port is a number up to 65535.");
  return Number(given);
}

function url(given: string): string {
  const { data } = AgentSettings.shape.modelUrl.safeParse(given);
  if (!data) throw new InvalidArgumentError("It must start with http:// or https://.");
  return data;
}

function setting(given: string, earlier: Record<string, string>): Record<string, string> {
  const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(given) ?? [];
  const schemas: Record<string, z.ZodType> = AgentSettings.shape;
  if (!Object.hasOwn(schemas, key))
    throw new InvalidArgumentError(`Give one of ${Object.keys(schemas).join(", ")}, as key=value.`);
  const mistake = schemas[key]?.safeParse(value).error?.issues[0];
  if (mistake) throw new InvalidArgumentError(`${[key, ...mistake.path].join(".")} ${mistake.message}.`);
  return { ...earlier, [key]: value };
}

function apiKey(): string | undefined {
  if (!process.env.DOORMAN_API_KEY) return undefined;
  const { data, error } = Settings.shape.anthropicKey.safeParse(process.env.DOORMAN_API_KEY);
  if (error) throw new Error(`DOORMAN_API_KEY ${error.issues[0]?.message}.`);
  return data;
}

async function run({ modelUrl, set, ...options }: Options): Promise<void> {
  // The demo downloads nothing unasked.
  const gamja = "gamjaSource" in set;
  const settings = { ...AgentSettings.parse({ modelUrl, gamja, ...set }), anthropicKey: apiKey() };
  const processes = new Processes();
  const interrupted = interruption();
  const serve = async (): Promise<void> => {
    const { startDemo } = await import("./demo.ts");
    const { site, ircPort } = await startDemo({ ...options, state: resolve(options.state), settings }, processes);
    console.log(
      settings.anthropicKey
        ? `Answers come from ${settings.model}, capped at $${settings.dailyCap} a day.`
        : "No DOORMAN_API_KEY is set, so answers come from facts and search, without a model.",
    );
    if (!settings.smtpServer) console.log(`Mail lands in ${join(options.state, "mail")}.`);
    console.log(`The doorman is ready at ${site} and on IRC at 127.0.0.1:${ircPort}. Ctrl-C stops it.`);
    await processes.failure;
  };
  try {
    await Promise.race([interrupted, serve(), processes.failure]);
  } finally {
    await processes.stop();
  }
  process.exit();
}

export const demoCommand = new Command("demo")
  .description("Run Ergo, the doorman, the secretary and the site on this machine.")
  .option("--profile <DIR>", "the folder that holds profile.yaml, or a JSON Resume", join(ROOT, "profile"))
  .option("--port <N>", "the site's port; 0 picks a free one", port, 8080)
  .option("--irc-port <N>", "the port for IRC clients; 0 picks a free one", port, 6667)
  .option("--state <DIR>", "where the ledger, the mirrors and the logs are kept", DEMO_STATE)
  .option("--model-url <URL>", "the Messages API to call", url, AgentSettings.parse({}).modelUrl)
  .option(
    "--set <KEY=VALUE>",
    "a setting of the agents or the site from docs/settings.md, such as dailyCap=0.50",
    setting,
    {},
  )
  .addHelpText("after", "\nThe model is used only if DOORMAN_API_KEY is set.")
  .action(run);
