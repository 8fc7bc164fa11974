import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { bundle } from "./agents/bundle.ts";

/**
 * Runs one of our programs on the owner's machine, with JSON on its standard input. The program travels in the state,
 * because a plain destroy runs none of our code, and the checkout may have moved.
 */
export function localStep<Input>(
  name: string,
  { on, program, input }: { on: "create" | "delete"; program: string; input: pulumi.Output<Input> | Input },
  options: pulumi.CustomResourceOptions,
): local.Command {
  const args = {
    environment: { DOORMAN_PROGRAM: bundle(program) },
    [on]: 'node --input-type=commonjs -e "$DOORMAN_PROGRAM"',
    stdin: pulumi.secret(pulumi.jsonStringify(input)),
    addPreviousOutputInEnv: false,
  };
  return new local.Command(name, args, options);
}
