/** Deleting things outside Pulumi: look everything up, show it, ask, and only then act. */
import { createInterface } from "node:readline";
import type { CloudflareApi } from "../../infra/cloudflare/api.ts";
import type { Collection, HetznerApi, Labelled } from "../../infra/hetzner/api.ts";
import type { TailscaleApi } from "../../infra/tailnet/api.ts";

export interface Removal {
  what: string;
  remove(): Promise<void>;
}

const NOUNS = { servers: "server", primary_ips: "Primary IP", firewalls: "firewall", ssh_keys: "SSH key" };

export function hetznerRemoval(api: HetznerApi, collection: Collection, found: Labelled): Removal {
  return { what: `Hetzner ${NOUNS[collection]} ${found.name}`, remove: () => api.remove(collection, found) };
}

export async function deviceRemovals(api: TailscaleApi, tags: string[]): Promise<Removal[]> {
  // Not by its host name, which the device chooses itself.
  return (await api.tagged(tags)).map((device) => ({
    what: `tailnet device ${device.addresses[0]} (${device.tags?.join(", ")})`,
    remove: () => api.remove(device),
  }));
}

export async function certificateRemovals(
  api: CloudflareApi,
  zone: string,
  records: { name: string }[],
): Promise<Removal[]> {
  return (await api.ourCertificates(zone, records)).map(({ id, hostnames }) => ({
    what: `origin certificate ${id} for ${hostnames}`,
    remove: () => api.delete(`certificates/${id}`),
  }));
}

async function ask(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: question });
  lines.prompt();
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value.trim();
}

/** Throws unless the owner agrees. */
export async function confirm(removals: Removal[], consequence: string, name: string, agreed = false): Promise<void> {
  console.log(["This deletes, for good:", ...removals.map(({ what }) => `  - ${what}`), consequence].join("\n"));
  if (agreed || (await ask(`Type ${name} to go on: `)) === name) return;
  throw new Error(`That is not ${name}. Nothing was changed.`);
}

export async function carryOut(removals: Removal[]): Promise<void> {
  for (const { what, remove } of removals) {
    await remove().catch((cause) => {
      throw new Error(`Stopped at the ${what}. Run this again to go on from there. The cause`, { cause });
    });
    console.log(`Deleted the ${what}.`);
  }
}
