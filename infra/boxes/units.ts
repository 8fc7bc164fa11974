import { NODE_FLAGS } from "../agents/node-flags.ts";
import { shipped } from "../files.ts";

/** A systemd unit, with the sandbox that all our services share in the place that it marks. */
export function unit(name: string, values: Record<string, string> = {}): string {
  return shipped(`infra/boxes/units/${name}`, {
    NODE_FLAGS: NODE_FLAGS.join(" "),
    SANDBOX: shipped("infra/boxes/units/sandbox.conf"),
    ...values,
  });
}
