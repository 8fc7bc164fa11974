/** The last commit, installed outside the checkout in both ways. npm fetches what its cache lacks. */
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { runDemo, serveModel } from "../../rehearsal/support/demo.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";
import { commit, EXAMPLE, gitIn, scratch } from "../../rehearsal/support/scratch.ts";
import { hasLanguageHost } from "../../scripts/preview/pulumi.ts";
import { must } from "../../scripts/processes.ts";
import { SECRET_SETTINGS } from "../settings/settings.ts";
import { ROOT } from "./root.ts";

const { settings, providers, changes } = await recordedStack();
const { url: modelUrl } = await serveModel();
const { profile: _, rootSecret, ...given } = { ...settings, modelUrl };
const ergo = (await must(join(ROOT, "scripts/setup/ergo.sh"), [])).trim();
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(PULUMI_|DOORMAN_|npm_config_local_prefix)/.test(name),
);
const secrets = Object.entries(given).filter(([key]) => SECRET_SETTINGS.includes(key));

function environment() {
  const home = scratch({ "root-secret": rootSecret });
  return {
    ...Object.fromEntries([...inherited, ...secrets]),
    PATH: `${process.env.PATH}:${dirname(ergo)}`,
    npm_config_prefer_offline: "true",
    PULUMI_HOME: home,
    PULUMI_CONFIG_PASSPHRASE: "package",
    PULUMI_DEBUG_PROVIDERS: providers,
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
  };
}

// A repository of its own, since the checkout may be shallow or have no branch.
const source = scratch();
gitIn(ROOT, "archive", "--output", join(source, "files.tar"), "HEAD");
await must("sh", ["-c", "tar -xf files.tar && rm files.tar"], { cwd: source });
for (const name of readdirSync(join(source, "profile")))
  if (name !== "profile.schema.json") rmSync(join(source, "profile", name), { recursive: true });
cpSync(EXAMPLE, source, { recursive: true });
commit({}, source);

async function install(from, env) {
  const folder = scratch({ "package.json": "{}" });
  await must("npm", ["install", "--ignore-scripts", "--no-audit", "--no-update-notifier", from], { cwd: folder, env });
  return { folder, doorman: join(folder, "node_modules/.bin/doorman") };
}

async function assertDemoAnswers({ folder, doorman }) {
  const files = () => readdirSync(join(folder, "node_modules/pulumi-doorman"), { recursive: true });
  const before = files();
  assert.ok(!before.includes(".git"));
  const demo = await runDemo([], { PATH: environment().PATH, DOORMAN_TOOLS: "" }, scratch(), after, doorman);
  const answer = await (await demo.visitor()).ask("doorman", "How does she test her code?");
  assert.match(answer.join("\n"), /\d+ tests.*node:test.*\.test\.ts/s);
  await demo.stop();
  assert.doesNotMatch(demo.output(), /warning/i);
  assert.deepEqual(files(), before);
}

async function assertProjectPreviews(doorman, project, env) {
  const flags = [
    ...["--backend", `file://${env.PULUMI_HOME}`, "--root-secret-file", join(env.PULUMI_HOME, "root-secret")],
    ...["--name", "Grace", "--headline", "Compilers", "--no-ssh-key"],
    ...Object.entries(given).flatMap(([key, value]) =>
      SECRET_SETTINGS.includes(key) ? ["--secret", `${key}=env:${key}`] : ["--set", `${key}=${value}`],
    ),
  ];
  await must(doorman, ["init", project, ...flags], { env });
  assert.ok(existsSync(join(project, ".gitignore")));
  const [command, ...args] = hasLanguageHost()
    ? ["pulumi", "preview"]
    : [process.execPath, join(ROOT, "rehearsal/support/inline.ts"), "preview", "prod"];
  const preview = await must(command, args, { cwd: project, env });
  for (const line of [/doorman:index:Doorman doorman create/, /Server edge create/, /Server office create/, /siteUrl/])
    assert.match(preview, line);
  assert.deepEqual(changes, []);
}

const packed = scratch();
const tarball = await must("npm", ["pack", "--silent", "--pack-destination", packed], {
  cwd: source,
  env: environment(),
});
const [fromTarball, fromGit] = await Promise.all(
  [join(packed, tarball.trim()), `git+${pathToFileURL(source)}`].map((from) => install(from, environment())),
);

test("from a tarball, the demo answers from the package's own files", () => assertDemoAnswers(fromTarball));
test("from a git URL, the demo does too", () => assertDemoAnswers(fromGit));

describe("a new project previews", { concurrency: true }, () => {
  test("from a tarball, in an empty folder", () =>
    assertProjectPreviews(fromTarball.doorman, join(scratch(), "my doorman"), environment()));
  test("from a git URL, beside the package", () =>
    assertProjectPreviews(fromGit.doorman, fromGit.folder, environment()));
});

test("an installed package keeps its tools outside node_modules", async () => {
  const tools = "node_modules/pulumi-doorman/scripts/setup/tools.sh";
  const folder = scratch({ [tools]: gitIn(ROOT, "show", "HEAD:scripts/setup/tools.sh") });
  const env = { PATH: process.env.PATH, HOME: homedir() };
  const printed = await must("bash", ["-c", `. ${tools}; echo "$TOOLS"`], { cwd: folder, env });
  assert.equal(printed.trim(), join(homedir(), ".cache/doorman"));
});
