/**
 * `node inline.ts up|preview [STACK]` is that Pulumi command on the current folder's project, for a CLI without the
 * Node language host: same engine, same entry file.
 */
import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";

const [operation, stackName = process.env.PULUMI_STACK ?? ""] = process.argv.slice(2);
const workDir = process.cwd();
// The language host would set this.
process.env.PULUMI_NODEJS_ROOT_DIRECTORY = workDir;
const entry = realpathSync(parse(readFileSync("Pulumi.yaml", "utf8")).main ?? "index.ts");
// The project's own copy of the SDK, because that is where its program looks for the engine.
const sdk: typeof import("@pulumi/pulumi/automation/index.js") = createRequire(entry)("@pulumi/pulumi/automation");
const { default: program, ...named } = await import(pathToFileURL(entry).href);
if (Object.keys(named).length > 0)
  throw new Error("expected entrypoint module to have either a default export or named exports but not both");

const args = { stackName, projectName: "doorman", program: async () => program() };
const stack = await sdk.LocalWorkspace.selectStack(args, { workDir });
const options = { onOutput: (text: string) => process.stdout.write(text), color: "never" } as const;
try {
  await (operation === "up" ? stack.up(options) : stack.preview(options));
  process.exit(0);
} catch (error) {
  // The rest of the message repeats what has been printed.
  console.error(/stderr: (.*?)\n err\?:/s.exec(String(error))?.[1] ?? error);
  process.exit(1);
}
