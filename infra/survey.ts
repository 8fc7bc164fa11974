import * as pulumi from "@pulumi/pulumi";
import { explain } from "../agent/contract/log.ts";
import { Mistakes } from "../agent/profile/mistakes.ts";
import { surveyZone, type Zone } from "./cloudflare/survey.ts";
import type { Clouds } from "./clouds.ts";
import { type Project, surveyProject } from "./hetzner/survey.ts";
import type { Plan } from "./plan.ts";
import { surveyTailnet } from "./tailnet/tailnet.ts";

/** What is already in the three clouds. */
export interface Found {
  project: Project;
  zone: Zone;
  /** The tailnet's policy, with our entries merged in. */
  policy: string;
}

/** Asks all three clouds, and throws with every obstacle at once. */
export async function survey({ settings, keys }: Plan, clouds: Clouds): Promise<Found> {
  const obstacles: string[] = [];
  const note = (token: string) => (error: unknown) => {
    obstacles.push(...(error instanceof Mistakes ? error.list : [`A look-up with ${token} failed: ${explain(error)}`]));
    return undefined;
  };
  const [project, zone, policy] = await Promise.all([
    surveyProject(settings, keys, clouds).catch(note("hetznerToken")),
    surveyZone(settings, clouds).catch(note("cloudflareToken")),
    surveyTailnet(settings, clouds).catch(note("tailscaleToken")),
  ]);
  if (!project || !zone || !policy) throw new Mistakes("Nothing was changed. These are in the way:", obstacles.sort());
  if (settings.adminSshKeys.length === 0) {
    await pulumi.log.warn(
      "adminSshKeys is empty, so you have no key of your own on the servers.",
      clouds.hetzner.parent,
    );
  }
  return { project, zone, policy };
}
