import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { bundle } from "../agents/bundle.ts";
import { digest } from "../files.ts";
import type { Settings } from "../settings.ts";
import type { Box } from "./box.ts";

/** The last step: `up` succeeds only if this does. It runs again whenever one of the given steps does. */
export async function checkSystem(edge: Box, settings: Settings, steps: remote.Command[]): Promise<remote.Command> {
  const values = {
    SITE_NAME: settings.hostname,
    IRC_NAME: settings.ircHostname,
    AFTER: pulumi.all(steps.map(({ stdin }) => stdin)).apply((inputs) => digest(inputs.join())),
  };
  return edge.step("check", { values, files: { "probe.cjs": await bundle("infra/boxes/probe.ts") }, dependsOn: steps });
}
