import type { remote } from "@pulumi/command";
import type * as pulumi from "@pulumi/pulumi";
import { secretaryRelease } from "../agents/bundle.ts";
import { secretaryConfig, type Wiring } from "../agents/config.ts";
import type { Plan } from "../plan.ts";
import type { Box } from "./box.ts";
import { unit } from "./units.ts";

const DATABASE = "/var/lib/secretary/secretary.db";

export async function installSecretary(
  office: Box,
  { settings, keys, profile }: Plan,
  wiring: pulumi.Output<Wiring>,
): Promise<remote.Command> {
  const { id, copy } = office.upload(await secretaryRelease(["linux-x64", "linux-arm64"]));
  const files = {
    "secretary.json": wiring.apply((wiring) =>
      JSON.stringify(secretaryConfig(settings, keys, wiring, profile, DATABASE)),
    ),
    "secretary.service": unit("secretary.service"),
  };
  return office.step("secretary", { values: { RELEASE: id }, files, dependsOn: [copy] });
}
