import * as pulumi from "@pulumi/pulumi";
import { Doorman } from "./doorman.ts";
import type { DoormanArgs } from "./settings.ts";

/** A resource's name, because a plain destroy runs none of our code and prints no outputs, but does list those. */
const KEEP_THE_SECRET = "`pulumi stack rm` deletes rootSecret. Keep a copy for the backups and the edge";

/** The Pulumi program: this project's stack config in, one `Doorman` out. */
export default function program(): Record<string, pulumi.Output<string>> {
  const prefix = `${pulumi.getProject()}:`;
  const config = Object.entries(pulumi.runtime.allConfig()).filter(([key]) => key.startsWith(prefix));
  const settings = Object.fromEntries(config.map(([key, value]) => [key.slice(prefix.length), value]));
  const { siteUrl, ircUrl, edgeAddress, officeAddress } = new Doorman("doorman", settings as DoormanArgs);
  new pulumi.ComponentResource("doorman:index:Warning", KEEP_THE_SECRET);
  return { siteUrl, ircUrl, edgeAddress, officeAddress };
}
