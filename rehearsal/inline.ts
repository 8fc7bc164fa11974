/** `node inline.ts up|preview` is that Pulumi command for a CLI without the Node language host: same engine, same entry file. */
import { LocalWorkspace } from "@pulumi/pulumi/automation/index.js";
import * as entry from "../infra/index.ts";
import { programIn } from "./entry.ts";

const program = programIn(entry);
const stack = await LocalWorkspace.selectStack(
  { stackName: process.env.PULUMI_STACK ?? "", projectName: "doorman", program: async () => program() },
  { workDir: process.cwd() },
);
const options = { onOutput: (text: string) => process.stdout.write(text), color: "never" } as const;
try {
  await (process.argv[2] === "up" ? stack.up(options) : stack.preview(options));
  process.exit(0);
} catch (error) {
  // The rest of the message repeats what has been printed.
  console.error(/stderr: (.*?)\n err\?:/s.exec(String(error))?.[1] ?? error);
  process.exit(1);
}
