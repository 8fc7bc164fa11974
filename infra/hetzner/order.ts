/** Servers and addresses are bought together or not at all. A type that is listed as available can still be refused. */
import * as pulumi from "@pulumi/pulumi";
import { explain } from "../../agent/runtime/program.ts";
import { serversOf } from "../settings/plan.ts";
import type { Settings } from "../settings/settings.ts";
import { HetznerApi } from "./api.ts";
import { describeOffer, type Offer, readOffers } from "./offers.ts";
import type { Project } from "./survey.ts";

const BILLED = { servers: "servers", primary_ips: "primaryIps" } as const;
const OFFERS_SHOWN = 5;

/** Deletes what this run has bought. No step has run on it, and no record points at it. */
async function giveBack(settings: Settings, project: Project): Promise<void> {
  const api = new HetznerApi(settings);
  for (const collection of ["servers", "primary_ips"] as const) {
    const ordered = ["edge", "office", "ipv4", "ipv6"].map((suffix) => `${settings.name}-${suffix}`);
    for (const found of await api.labelled(collection, `doorman=${settings.name}`)) {
      if (ordered.includes(found.name) && !project.idOf(BILLED[collection], found.name))
        await api.remove(collection, found);
    }
  }
}

async function waysOn(settings: Settings, project: Project, refused: unknown): Promise<string> {
  const isPinned = project.idOf("primaryIps", `${settings.name}-ipv4`) !== undefined;
  const offers = (await readOffers(settings))
    .filter(({ type, location }) => (location === settings.location ? type !== refused : !isPinned))
    .slice(0, OFFERS_SHOWN);
  const wanted = serversOf(settings).filter((role) => !project.idOf("servers", `${settings.name}-${role}`));
  const choose = ({ type, location }: Offer): string =>
    [`location=${location}`, ...wanted.map((role) => `${role}Type=${type}`)].join(" --plaintext ");
  return [
    `Run \`pulumi up\` again later${offers.length > 0 ? ", or first choose something else that is listed:" : "."}`,
    ...offers.map((offer) => `  ${describeOffer(offer)}: pulumi config set-all --plaintext ${choose(offer)}`),
    'Its plan may show what was given back as replaced, or "untracked". None of that exists any more.',
  ].join("\n");
}

/** For each server and address that does not exist yet. */
export function cancelOrder(settings: Settings, project: Project): pulumi.ErrorHook {
  return new pulumi.ErrorHook("cancel-order", async ({ failedOperation, newInputs }) => {
    if (failedOperation !== "create") return false;
    const outcome = await giveBack(settings, project).then(
      async () =>
        "Hetzner did not complete the order, so all that this run had bought was given back.\n" +
        (await waysOn(settings, project, newInputs?.serverType).catch(() => "")),
      (error) =>
        `What this run bought could not be given back: ${explain(error)}. If it is the first deployment, ` +
        "`pulumi destroy` and `doorman purge` end its bill.",
    );
    await pulumi.log.warn(outcome);
    return false;
  });
}
