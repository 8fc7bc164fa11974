/** `doorman dossier`. */
import { assembleDossier, type Dossier } from "../../agent/doorman/dossier.ts";
import { refreshMirrors } from "../../agent/indexer/mirror.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { dayOf } from "../../agent/runtime/time.ts";
import { costOf, dollars, pricesWith } from "../../agent/secretary/gateway/prices.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { withOwnSource } from "../demo/mirrors.ts";
import { temporaryFolder } from "./inspect.ts";
import { harmless, withProgress } from "./terminal.ts";

export interface ProfileOptions {
  profile: string;
  set: Record<string, string>;
}

/** Of English prose and references, on the current models. */
const BYTES_A_TOKEN = 2.7;

/** From fresh copies of the repositories, which go when the command ends. */
export async function gatherDossier({ profile: path, set }: ProfileOptions): Promise<Dossier> {
  const { profile, repositories, github, identities, remarks } = readProfile(path);
  const folder = temporaryFolder();
  const options = { github: { apiUrl: AgentSettings.parse(set).githubApiUrl, user: github }, identities };
  const catalog = await withProgress(
    "Reading the repositories…",
    refreshMirrors(await withOwnSource(repositories, folder), folder, options),
  );
  for (const line of [...remarks, ...catalog.problems]) console.error(harmless(line));
  return assembleDossier(profile, catalog, dayOf(Date.now()));
}

export async function showDossier(options: ProfileOptions): Promise<void> {
  const { text } = await gatherDossier(options);
  const { model, prices } = AgentSettings.parse(options.set);
  const bytes = Buffer.byteLength(text);
  const tokens = Math.ceil(bytes / BYTES_A_TOKEN);
  const price = pricesWith(prices)[model];
  // The draft and the check each read it.
  const cost = (use: string): string =>
    price ? dollars(costOf({ input_tokens: 0, output_tokens: 0, [use]: 2 * tokens }, price)) : "";
  const costs = `On ${model} it adds ${cost("cache_creation_input_tokens")} to an answer, or ${cost("cache_read_input_tokens")} within five minutes of the last.`;
  console.log(
    `${harmless(text)}\n\n${bytes} bytes, or about ${tokens} tokens. ${price ? costs : `${model} has no price.`}`,
  );
}
