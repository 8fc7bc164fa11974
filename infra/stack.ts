import * as pulumi from "@pulumi/pulumi";
import type { Doorman } from "./doorman.ts";
import type { DoormanArgs } from "./settings.ts";

/** A resource's name, because a plain destroy runs none of our code and prints no outputs, but does list those. */
const KEEP_THE_SECRET = "`pulumi stack rm` deletes rootSecret. Keep a copy for the backups and the edge";

/** This project's stack config. `Doorman` checks it. */
export function stackSettings(): DoormanArgs {
  const prefix = `${pulumi.getProject()}:`;
  const config = Object.entries(pulumi.runtime.allConfig()).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(config.map(([key, value]) => [key.slice(prefix.length), value])) as DoormanArgs;
}

/** What Pulumi shows the owner: the addresses, by which the `doorman` command finds the boxes too, and a warning. */
export function stackOutputs(doorman: Doorman): Record<string, pulumi.Output<string>> {
  new pulumi.ComponentResource("doorman:index:Warning", KEEP_THE_SECRET);
  const { siteUrl, ircUrl, edgeAddress, officeAddress } = doorman;
  return { siteUrl, ircUrl, edgeAddress, officeAddress };
}
