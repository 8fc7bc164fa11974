/** `pulumi preview` of the project in the current folder, for a CLI without the Node language host. */
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { programIn } from "./entry.ts";

// The language host would set this.
process.env.PULUMI_NODEJS_ROOT_DIRECTORY = process.cwd();
const entry = resolve("index.ts");
// The project's own copy of the SDK, because that is where its program looks for the engine.
const sdk: typeof import("@pulumi/pulumi/automation/index.js") = createRequire(entry)("@pulumi/pulumi/automation");
const program = programIn<() => object>(await import(pathToFileURL(entry).href));
const stack = await sdk.LocalWorkspace.selectStack(
  { stackName: process.argv[2] ?? "", projectName: "doorman", program: async () => program() },
  { workDir: process.cwd() },
);
console.log((await stack.preview({ color: "never" })).stdout);
process.exit(0);
