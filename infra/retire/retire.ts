import * as pulumi from "@pulumi/pulumi";
import type { Box } from "../boxes/box.ts";
import { shellQuoted, shipped } from "../boxes/files.ts";
import { PORTS } from "../boxes/ports.ts";
import type { Found } from "../clouds/survey.ts";
import { ownMachine } from "../settings/own-machine.ts";
import type { Plan } from "../settings/plan.ts";
import { newestBackup } from "./backups.ts";

/** The command that takes the secretary's data out of the office, or puts it back. */
export function officeData(...args: ["snapshot"] | ["restore", ...day: string[]]): string {
  const script = shipped("infra/retire/office-data.sh").replace(/^ *#.*\n/gm, "");
  return `sudo -n sh -c ${[script, "sh", ...args].map(shellQuoted).join(" ")}`;
}

/** Does nothing now. Every service depends on it, so a destroy always has its script to take them away. */
export function prepareRetirement(edge: Box): pulumi.Resource {
  return edge.stepOnDestroy("retire", { values: { IRC_PORT: PORTS.ircTls } });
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
  const { name } = settings;
  const isLive = project.idOf("firewalls", `${name}-live`);
  const deployed = ownMachine(settings)
    ? isLive
    : settings.office === "edge"
      ? isLive && project.idOf("servers", `${name}-edge`)
      : project.idOf("servers", `${name}-office`);
  const backup = !deployed && newestBackup(settings.name);
  if (!backup) return;
  const command = `doorman restore --stack ${pulumi.getStack()} ${shellQuoted(backup)}`;
  await pulumi.log.warn(`The new office starts empty. To bring its data back afterwards, run: ${command}`, parent);
}
