import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { bundle } from "../agents/bundle.ts";
import { digest } from "../files.ts";
import type { Role } from "../keys.ts";
import type { Settings } from "../settings.ts";
import type { Box } from "./box.ts";
import type { Visit } from "./probes/office.ts";

/** The last two steps: `up` succeeds only if they do. They run again whenever one of the given steps does. */
export async function checkSystem(
  { edge, office }: Record<Role, Box>,
  { hostname, ircHostname, nick, botFightMode }: Settings,
  steps: remote.Command[],
): Promise<void> {
  const AFTER = pulumi.all(steps.map(({ stdin }) => stdin)).apply((inputs) => digest(inputs.join()));
  const inside = edge.step("check", {
    values: { AFTER, SITE_NAME: hostname },
    files: { "probe.cjs": await bundle("infra/boxes/probes/edge.ts") },
    dependsOn: steps,
  });
  const visit: Visit = { hostname, ircHostname, nick, botFightMode };
  office.step("visit", {
    values: { AFTER },
    files: { "probe.cjs": await bundle("infra/boxes/probes/office.ts"), "visit.json": JSON.stringify(visit) },
    dependsOn: [inside],
  });
}
