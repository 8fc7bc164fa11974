/** Trusts nothing that the old edge has said. It is asked for the data only if it was the office too. */
import { explain } from "../../agent/runtime/program.ts";
import { CloudflareApi } from "../../infra/cloudflare/api.ts";
import { survey } from "../../infra/clouds/survey.ts";
import { HetznerApi } from "../../infra/hetzner/api.ts";
import { selector } from "../../infra/hetzner/labels.ts";
import { saveBackup } from "../../infra/retire/backups.ts";
import { officeData } from "../../infra/retire/retire.ts";
import { makePlan, type Plan } from "../../infra/settings/plan.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { tagOf } from "../../infra/tailnet/policy.ts";
import { restore } from "./backup.ts";
import type { StackOptions } from "./options.ts";
import { carryOut, certificateRemovals, confirm, deviceRemovals, hetznerRemoval } from "./purge.ts";
import { pulumi, pulumiInTerminal, readConfig, retiredEdge } from "./stack.ts";

/** What root on a secretary's machine can read, and use from elsewhere. */
const CREDENTIALS = {
  anthropicKey: "revoke the key in Anthropic's Console",
  calendars: "reset each secret address, and revoke each app password",
  mailPassword: "revoke the app password",
  notifyUrl: "choose another topic, or delete the webhook",
  meetingLink: "make a new link",
} as const;

function toReplace(settings: Settings): string {
  const lines = Object.entries(CREDENTIALS)
    .filter(([key]) => settings[key as keyof typeof CREDENTIALS]?.length)
    .map(([key, remedy]) => `  - ${key}: ${remedy}`);
  const read = "Whoever held the old edge could read its records and privateNotes, and change its bookings.";
  if (lines.length === 0) return `${read} It had no credential of yours.`;
  const replace = "They also have these. Set each new one with `pulumi config set --secret`, then run `pulumi up`:";
  return [`${read} ${replace}`, ...lines].join("\n");
}

async function saveData(plan: Plan): Promise<string | undefined> {
  const office = process.env.DOORMAN_SKIP_BACKUP !== "1" && (await retiredEdge(plan));
  if (!office) return undefined;
  const backup = { ...plan.keys.archive, name: plan.settings.name, office, command: officeData("snapshot") };
  const path = await saveBackup(backup).catch((error) => {
    throw new Error(
      `The edge's data could not be saved, so nothing was changed: ${explain(error)}\n` +
        "To give up all since your last backup, run: DOORMAN_SKIP_BACKUP=1 doorman rebuild-edge",
    );
  });
  if (path) console.log(`Saved ${path}.`);
  return path;
}

export async function rebuildEdge(options: StackOptions & { yes?: boolean }): Promise<void> {
  const { given, stack } = await readConfig(options);
  const plan = await makePlan(given, stack);
  const { settings, keys } = plan;
  const isAlone = settings.office === "edge";
  const [hetzner, cloudflare] = [new HetznerApi(settings), new CloudflareApi(settings)];
  const [servers, addresses] = await Promise.all([
    hetzner.labelled("servers", selector(settings, "edge")),
    hetzner.labelled("primary_ips", selector(settings, "edge")),
  ]);
  if (addresses.length === 0) throw new Error(`${settings.name} has no edge. Run \`pulumi up\` to make one.`);
  if (servers.some(({ labels }) => labels.rootSecret !== keys.fingerprint)) {
    throw new Error("rootSecret is not the one that the edge was made with. Restore it, or run `doorman purge`.");
  }
  // All that would stop the coming `up`, such as a server type that is no longer on sale, stops this first.
  const { zone } = await survey(plan, "edge");
  const removals = [
    ...servers.map((server) => hetznerRemoval(hetzner, "servers", server)),
    ...(isAlone ? [] : await deviceRemovals(new TailscaleApi(settings), [tagOf(settings.name, "edge")])),
    ...(await certificateRemovals(cloudflare, zone.id, await cloudflare.ourRecords(zone.id, settings))),
  ];
  const consequence = [
    `Then \`pulumi up\` makes a new edge, a ${settings.edgeType}, which is on sale. The site is down until it ends.`,
    ...(isAlone ? ["The secretary's data is saved first, and restored afterwards.", toReplace(settings)] : []),
  ];
  await confirm(removals, consequence.join("\n"), settings.name, options.yes);
  const archive = isAlone ? await saveData(plan) : undefined;

  // Raised first, so that wherever this is cut off, no `up` can hand out the old keys again.
  const generation =
    Math.max(settings.edgeGeneration, ...servers.map(({ labels }) => Number(labels.edgeGeneration))) + 1;
  await pulumi(options, "config", "set", "edgeGeneration", String(generation));
  console.log(`edgeGeneration is now ${generation}. Keep that change to the stack's file.`);
  await carryOut(removals);
  if (!(await pulumiInTerminal(options, "up", "--yes"))) {
    const then = archive ? ", then `doorman restore`" : "";
    throw new Error(
      `The old edge is gone, but the new one is not ready. Put the cause right and run \`pulumi up\`${then}.`,
    );
  }
  if (archive) await restore(archive, options);
  if (isAlone) console.log(toReplace(settings));
}
