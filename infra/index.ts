import * as pulumi from "@pulumi/pulumi";
import { Doorman } from "./doorman.ts";
import type { DoormanArgs } from "./settings.ts";

/** The Pulumi program: this project's stack config in, one `Doorman` out. */
export default function program(): Record<string, pulumi.Output<string>> {
  const prefix = `${pulumi.getProject()}:`;
  const config = Object.entries(pulumi.runtime.allConfig()).filter(([key]) => key.startsWith(prefix));
  const settings = Object.fromEntries(config.map(([key, value]) => [key.slice(prefix.length), value]));
  const { siteUrl, ircUrl, edgeAddress, officeAddress } = new Doorman("doorman", settings as DoormanArgs);
  return { siteUrl, ircUrl, edgeAddress, officeAddress };
}
