import * as pulumi from "@pulumi/pulumi";
import { Doorman } from "./doorman.ts";
import type { DoormanArgs } from "./settings.ts";

/** This project's stack config. `Doorman` checks it. */
export function stackSettings(): DoormanArgs {
  const prefix = `${pulumi.getProject()}:`;
  const config = Object.entries(pulumi.runtime.allConfig()).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(config.map(([key, value]) => [key.slice(prefix.length), value])) as DoormanArgs;
}

/** The outputs by which the `doorman` command finds the boxes. */
export function stackOutputs(doorman: Doorman): Record<string, pulumi.Input<string>> {
  const { siteUrl, ircUrl, edgeAddress, officeAddress } = doorman;
  return { siteUrl, ircUrl, edgeAddress, officeAddress };
}

/** The Pulumi program: this project's stack config in, one `Doorman` out. */
export default function program(): Record<string, pulumi.Input<string>> {
  return stackOutputs(new Doorman("doorman", stackSettings()));
}
