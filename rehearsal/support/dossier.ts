import { assembleDossier, type Dossier } from "../../agent/doorman/dossier.ts";
import { refreshMirrors } from "../../agent/indexer/mirror.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { scratch } from "./scratch.ts";

/** As the doorman would have it for a profile's folder, on a fixed day. */
export async function dossierOf(folder: string): Promise<Dossier> {
  const { profile, repositories, identities } = readProfile(folder);
  return assembleDossier(profile, await refreshMirrors(repositories, scratch(), { identities }), "2026-12-29");
}
