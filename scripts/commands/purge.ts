/** `doorman purge`. Deleting things outside Pulumi: look everything up, show it, ask, and only then act. */
import { createInterface } from "node:readline";
import { CloudflareApi } from "../../infra/cloudflare/api.ts";
import { ourRules } from "../../infra/cloudflare/rules.ts";
import { COLLECTIONS, type Collection, HetznerApi, type Labelled } from "../../infra/hetzner/api.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { tagOf, withoutOurEntries } from "../../infra/tailnet/policy.ts";
import type { StackOptions } from "./options.ts";
import { pulumi, readStack, type Stack } from "./stack.ts";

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

async function inHetzner({ settings, keys }: Stack): Promise<Removal[]> {
  const api = new HetznerApi(settings);
  const removals: Removal[] = [];
  for (const collection of COLLECTIONS) {
    for (const found of await api.labelled(collection, `doorman=${settings.name}`)) {
      const removal = hetznerRemoval(api, collection, found);
      const isOffice = collection === "servers" && found.labels["doorman-role"] === "office";
      if (isOffice && found.labels.rootSecret !== keys.fingerprint) {
        throw new Error(`${found.name} is running, and was made with another rootSecret. Destroy its own stack first.`);
      }
      removals.push(isOffice ? { ...removal, what: `${removal.what}, with all its data and no backup` } : removal);
    }
  }
  return removals;
}

/** One rule at a time, because its ruleset may hold the owner's too. */
async function rules(api: CloudflareApi, zone: string, settings: Settings): Promise<Removal[]> {
  type Rule = { id: string; ref?: string; description?: string };
  const removals: Removal[] = [];
  for (const [phase, ours] of Object.entries(ourRules(settings))) {
    const ruleset = await api.rulesetOf<Rule>(zone, phase);
    if (!ruleset) continue;
    const { id, rules } = ruleset;
    // A rule that the owner copied into the dashboard has our description, but not our ref.
    for (const rule of rules.filter(({ ref, description }) => ref === ours.ref || description === ours.description)) {
      const remove = (): Promise<void> => api.delete(`zones/${zone}/rulesets/${id}/rules/${rule.id}`);
      removals.push({ what: `Cloudflare rule "${ours.description}"`, remove });
    }
  }
  return removals;
}

/** The certificates go before the records, by which they are found. */
async function inCloudflare(settings: Settings): Promise<Removal[]> {
  const api = new CloudflareApi(settings);
  const zone = await api.zoneOf(settings.hostname);
  const records = await api.ourRecords(zone, settings);
  return [
    ...(await certificateRemovals(api, zone, records)),
    ...records.map(({ id, name, type }) => ({
      what: `DNS record ${name} (${type})`,
      remove: () => api.delete(`zones/${zone}/dns_records/${id}`),
    })),
    ...(await rules(api, zone, settings)),
  ];
}

async function inTailnet(settings: Settings): Promise<Removal[]> {
  if (!settings.tailscaleToken) return [];
  const api = new TailscaleApi(settings);
  const tags = [tagOf(settings.name, "edge"), tagOf(settings.name, "office")];
  const removals = await deviceRemovals(api, tags);
  const { policy } = await api.readPolicy();
  const edit = (policy: string): string => withoutOurEntries(policy, settings.name);
  if (tags.some((tag) => edit(policy).includes(`"${tag}"`))) {
    console.log("The tailnet's policy names one of our tags in an entry of yours, so that tag stays defined.");
  }
  if (edit(policy) === policy) return removals;
  return [
    ...removals,
    { what: `entries of ${settings.name} in the tailnet's policy`, remove: () => api.editPolicy(edit) },
  ];
}

export async function purge(options: StackOptions & { yes?: boolean }): Promise<void> {
  const [stack, state] = await Promise.all([readStack(options), pulumi(options, "stack", "export")]);
  const resources: { type: string; custom: boolean }[] = JSON.parse(state).deployment?.resources ?? [];
  if (resources.some(({ type, custom }) => custom && !type.startsWith("pulumi:"))) {
    throw new Error(
      `The stack ${stack.name} is deployed. Run \`pulumi destroy\` first, which saves the office's data.`,
    );
  }
  const { settings } = stack;
  // The records go before the addresses, or our names would lead to whoever gets those next.
  const removals = (await Promise.all([inCloudflare(settings), inHetzner(stack), inTailnet(settings)])).flat();
  if (removals.length === 0) return console.log(`Nothing of ${settings.name} is left.`);
  await confirm(
    removals,
    `https://${settings.hostname} stops answering. Your backups stay.`,
    settings.name,
    options.yes,
  );
  await carryOut(removals);
  console.log("Keep a copy of rootSecret for as long as you keep the backups.");
}
