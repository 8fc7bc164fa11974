/** The folder that init works in: a clone, a project from an earlier run, or an empty folder that becomes one. */
import { execFile } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { MANIFEST, ROOT } from "../../infra/package/root.ts";
import type { Conversation } from "./conversation.ts";
import { replaceFile, textIn, yamlIn } from "./files.ts";

/** What a new repository, an `npm install` of this package or a profile written beforehand leaves in a folder. */
const HARMLESS =
  /^(\..*|node_modules|package(-lock)?\.json|profile|README.*|LICEN[SC]E.*|.*\.(tgz|partial)|r[eé]sum[eé]\.json)$/i;

function manifestIn(folder: string): { dependencies?: Record<string, string>; name?: string } | undefined {
  const file = join(folder, "package.json");
  try {
    return existsSync(file) ? JSON.parse(textIn(file)) : undefined;
  } catch {
    throw new Error(`${file} is not valid JSON. Correct it, then run this again.`);
  }
}

export function isClone(folder: string): boolean {
  return manifestIn(folder)?.name === MANIFEST.name;
}

export function checkFolder(folder: string): void {
  if (!existsSync(folder)) return;
  const wayOut = "Name an empty folder: doorman init my-doorman";
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is a file. ${wayOut}`);
  if (existsSync(join(folder, "Pulumi.yaml"))) {
    if (yamlIn(join(folder, "Pulumi.yaml")).get("name") === "doorman") return;
    throw new Error(`${folder} holds another Pulumi project. ${wayOut}`);
  }
  const manifest = manifestIn(folder);
  const others = Object.keys(manifest?.dependencies ?? {}).some(
    (name) => ![MANIFEST.name, "@pulumi/pulumi"].includes(name),
  );
  const other = others ? "package.json" : readdirSync(folder).find((name) => !HARMLESS.test(name.normalize()));
  if (other) throw new Error(`${folder} holds ${other}, and no doorman project. ${wayOut}`);
}

async function npm(folder: string, ...args: string[]): Promise<string> {
  const quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  // Not --prefix, with which npm would overlook the machine's own configuration.
  const { stdout } = await promisify(execFile)("npm", [...args, ...quiet], { cwd: folder }).catch((error) => {
    throw new Error(`\`npm ${args[0]}\` failed. Put that right, and run this again.\n${error.stderr || error.message}`);
  });
  return stdout.trim();
}

/** Their names end in .txt, since npm would drop a .gitignore, and the other two would be taken for this project's. */
function template(name: string): string {
  return `${textIn(join(import.meta.dirname, "template", `${name}.txt`))}\n`;
}

/** Pulumi.yaml comes first and marks the folder as ours. Each later step is taken if it has not been yet. */
export async function scaffold(folder: string, talk: Conversation): Promise<void> {
  if (isClone(folder)) return;
  if (!existsSync(join(folder, "Pulumi.yaml"))) {
    talk.say(`Starting a Pulumi project in ${folder}.`);
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, ".gitignore"), `\n${template("gitignore")}`);
    replaceFile(join(folder, "Pulumi.yaml"), template("Pulumi.yaml"));
  }
  const isOurEntry = yamlIn(join(folder, "Pulumi.yaml")).get("main") === "index.ts";
  if (isOurEntry && !existsSync(join(folder, "index.ts"))) replaceFile(join(folder, "index.ts"), template("index.ts"));

  const manifest = manifestIn(folder) ?? {};
  const dependencies = { "@pulumi/pulumi": MANIFEST.dependencies["@pulumi/pulumi"], ...manifest.dependencies };
  const isDeclared = MANIFEST.name in dependencies;
  if (!isDeclared || !manifest.dependencies?.["@pulumi/pulumi"]) {
    // The package is in no registry, so the project keeps its own copy.
    const own = isDeclared
      ? {}
      : { [MANIFEST.name]: `file:${await npm(folder, "pack", ROOT, "--pack-destination", folder)}` };
    const complete = { private: true, ...manifest, type: "module", dependencies: { ...dependencies, ...own } };
    replaceFile(join(folder, "package.json"), `${JSON.stringify(complete, null, 2)}\n`);
  } else if (existsSync(join(folder, "node_modules/.package-lock.json"))) {
    // npm writes that file last.
    return;
  }
  talk.say("Installing the project's npm packages. This can take a minute or two.");
  await npm(folder, "install");
}
