import * as pulumi from "@pulumi/pulumi";
import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { CloudflareApi } from "../cloudflare/api.ts";
import { surveyZone, type Zone } from "../cloudflare/survey.ts";
import { type Project, surveyProject } from "../hetzner/survey.ts";
import type { Plan } from "../settings/plan.ts";
import { TailscaleApi } from "../tailnet/api.ts";
import { mergePolicy } from "../tailnet/policy.ts";

/** What is already in the three clouds. */
export interface Found {
  project: Project;
  zone: Zone;
  /** The tailnet's policy, with our entries merged in. */
  policy: string;
}

/** Asks all three clouds, and throws with every obstacle at once. */
export async function survey({ settings, keys }: Plan, parent: pulumi.Resource): Promise<Found> {
  const obstacles: string[] = [];
  const note = (token: string) => (error: unknown) => {
    obstacles.push(...(error instanceof Mistakes ? error.list : [`A look-up with ${token} failed: ${explain(error)}`]));
    return undefined;
  };
  const [project, zone, policy] = await Promise.all([
    surveyProject(settings, keys).catch(note("hetznerToken")),
    surveyZone(new CloudflareApi(settings), settings).catch(note("cloudflareToken")),
    new TailscaleApi(settings)
      .readPolicy()
      .then(({ policy }) => mergePolicy(policy, settings))
      .catch(note("tailscaleToken")),
  ]);
  if (!project || !zone || !policy) throw new Mistakes("Nothing was changed. These are in the way:", obstacles.sort());
  for (const advice of zone.advice) await pulumi.log.warn(advice, parent);
  if (settings.adminSshKeys.length === 0) {
    await pulumi.log.warn("adminSshKeys is empty, so you have no key of your own on the servers.", parent);
  }
  return { project, zone, policy };
}
