import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { CloudflareApi } from "../cloudflare/api.ts";
import { surveyZone, type Zone } from "../cloudflare/survey.ts";
import { type Project, surveyProject } from "../hetzner/survey.ts";
import type { Role } from "../settings/keys.ts";
import type { Plan } from "../settings/plan.ts";
import { TailscaleApi } from "../tailnet/api.ts";

/** What is already in the clouds. */
export interface Found {
  project: Project;
  zone: Zone;
  /** The tailnet's policy, with our entries merged in. One server has no tailnet. */
  policy: string | undefined;
}

/** Asks every cloud, and throws with every obstacle at once. `without` judges them as if that server were gone. */
export async function survey({ settings, keys }: Plan, without?: Role): Promise<Found> {
  const obstacles: string[] = [];
  const note = (token: string) => (error: unknown) => {
    obstacles.push(...(error instanceof Mistakes ? error.list : [`A look-up with ${token} failed: ${explain(error)}`]));
    return undefined;
  };
  const [project, zone, policy] = await Promise.all([
    surveyProject(settings, keys, without).catch(note("hetznerToken")),
    surveyZone(new CloudflareApi(settings), settings).catch(note("cloudflareToken")),
    settings.office === "edge"
      ? undefined
      : new TailscaleApi(settings).planPolicy(settings).catch(note("tailscaleToken")),
  ]);
  if (project && zone && obstacles.length === 0) return { project, zone, policy: policy?.merged };
  throw new Mistakes("Nothing was changed. These are in the way:", obstacles.sort());
}
