import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { bundle } from "../agents/bundle.ts";
import { digest } from "../files.ts";
import type { Role } from "../keys.ts";
import type { Settings } from "../settings.ts";
import type { Box } from "./box.ts";
import type { Visit } from "./probes/office.ts";

function after(steps: remote.Command[]): pulumi.Output<string> {
  return pulumi.all(steps.map(({ stdin }) => stdin)).apply((inputs) => digest(inputs.join()));
}

/**
 * The last two steps: `up` succeeds only if they do. The first runs again whenever one of the given steps does. The
 * visit from outside does not for `content`, which cannot change the way in.
 */
export async function checkSystem(
  { edge, office }: Record<Role, Box>,
  { hostname, ircHostname, nick, botFightMode }: Settings,
  { content, services }: Record<"content" | "services", remote.Command[]>,
): Promise<void> {
  const steps = [...content, ...services];
  const inside = edge.step("check", {
    values: { AFTER: after(steps), SITE_NAME: hostname },
    files: { "probe.cjs": await bundle("infra/boxes/probes/edge.ts") },
    dependsOn: steps,
  });
  const visit: Visit = { hostname, ircHostname, nick, botFightMode };
  office.step("visit", {
    values: { AFTER: after(services) },
    files: { "probe.cjs": await bundle("infra/boxes/probes/office.ts"), "visit.json": JSON.stringify(visit) },
    dependsOn: [inside],
  });
}
