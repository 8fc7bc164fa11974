import type { Output } from "@pulumi/pulumi";
import { Doorman, stackOutputs, stackSettings } from "./doorman.ts";

/** The Pulumi program: this project's stack config in, one `Doorman` out. Pulumi allows no other export. */
export default function program(): Record<string, Output<string>> {
  return stackOutputs(new Doorman("doorman", stackSettings()));
}
