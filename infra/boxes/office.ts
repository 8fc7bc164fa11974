import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { secretaryRelease } from "../agents/bundle.ts";
import { secretaryConfig, type Wiring } from "../agents/config.ts";
import { newestBackup } from "../backups.ts";
import { shellQuoted } from "../files.ts";
import { ownMachine } from "../office-settings.ts";
import type { Plan } from "../plan.ts";
import type { Found } from "../survey.ts";
import type { Box } from "./box.ts";
import { officeData } from "./office-data.ts";
import { unit } from "./units.ts";

const DATABASE = "/var/lib/secretary/secretary.db";

export async function installSecretary(
  office: Box,
  { settings, keys, profile }: Plan,
  wiring: pulumi.Output<Wiring>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const { id, copy } = office.upload(await secretaryRelease(["linux-x64", "linux-arm64"]));
  const files = {
    "secretary.json": wiring.apply((wiring) =>
      JSON.stringify(secretaryConfig(settings, keys, wiring, profile, DATABASE)),
    ),
    "secretary.service": unit("secretary.service"),
  };
  return office.step("secretary", { values: { RELEASE: id }, files, dependsOn: [copy, ...dependsOn] });
}

export function scheduleBackups(office: Box, secretary: pulumi.Resource): void {
  const files = {
    "secretary-backup.service": unit("secretary-backup.service", { DATABASE }),
    "secretary-backup.timer": unit("secretary-backup.timer"),
  };
  office.step("backups", { files, dependsOn: [secretary] });
}

/**
 * Does nothing now. A destroy goes in reverse, so nothing in `guarded` is taken away unless the data has been saved.
 * The secretary depends on this, so there is never data without it, even after an `up` that failed.
 */
export function prepareLastBackup(office: Box, { settings, keys }: Plan, guarded: pulumi.Resource[]): pulumi.Resource {
  const task = { command: officeData("snapshot"), backup: { ...keys.archive, name: settings.name } };
  return office.onDestroy("last-backup", task, guarded);
}

export async function offerRestore({ settings }: Plan, { project }: Found, parent: pulumi.Resource): Promise<void> {
  const deployed = ownMachine(settings)
    ? project.idOf("firewalls", `${settings.name}-live`)
    : project.idOf("servers", `${settings.name}-office`);
  const backup = !deployed && newestBackup(settings.name);
  if (!backup) return;
  const command = `doorman restore --stack ${pulumi.getStack()} ${shellQuoted(backup)}`;
  await pulumi.log.warn(`The new office starts empty. To bring its data back afterwards, run: ${command}`, parent);
}
