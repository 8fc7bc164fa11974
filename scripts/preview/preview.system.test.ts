/** The script that the workflow runs, on the real engine, in a copy of this checkout with a change made to it. */
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../../infra/boxes/files.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";
import { commit, EXAMPLE, gitIn, scratch } from "../../rehearsal/support/scratch.ts";
import { API_KEY } from "../../rehearsal/support/stand-ins.ts";
import { run } from "../processes.ts";

const ROOT = join(import.meta.dirname, "../..");

/** Its one commit is the base. `change` is code that edits each resource's `props`, whatever file declares it. */
function checkoutWith(change) {
  const folder = scratch();
  const files = gitIn(ROOT, "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
  for (const file of files.filter((file) => existsSync(join(ROOT, file)))) cpSync(join(ROOT, file), join(folder, file));
  rmSync(join(folder, "profile"), { recursive: true });
  cpSync(EXAMPLE, folder, { recursive: true });
  commit({}, folder);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  renameSync(join(folder, "infra/index.ts"), join(folder, "infra/original.ts"));
  writeFiles(folder, {
    "infra/index.ts": `
      import * as pulumi from "@pulumi/pulumi";
      import original from "./original.ts";
      export default function program() {
        pulumi.runtime.registerStackTransformation(({ type, name, props, opts }) => {
          const is = (kind, named) => type.endsWith(":" + kind) && name === named;
          const edit = (key, how) => { props[key] = pulumi.output(props[key]).apply(how); };
          ${change}
          return { props, opts };
        });
        return original();
      }`,
  });
  return folder;
}

async function preview(cwd, args, variables = {}) {
  const github = scratch({ summary: "", output: "" });
  const env = {
    PATH: process.env.PATH,
    ...variables,
    GITHUB_STEP_SUMMARY: join(github, "summary"),
    GITHUB_OUTPUT: join(github, "output"),
  };
  const outcome = await run(process.execPath, ["scripts/preview/main.ts", ...args], { cwd, env });
  const [summary, output] = [env.GITHUB_STEP_SUMMARY, env.GITHUB_OUTPUT].map((file) => readFileSync(file, "utf8"));
  return { ...outcome, summary, output };
}

const broken = (summary) => [...new Set(summary.match(/(?<=^- `)[\w-]+: [\w-]+/gm))].sort();

test("a change is previewed against its base with no secret, and user data that the plan ignores is still checked", async () => {
  const checkout = checkoutWith(`
    if (is("TailnetKey", "office")) props.description = "another";
    if (is("Server", "office")) edit("userData", (text) => text + "bootcmd: [echo ${API_KEY}]");`);
  const { status, stdout, stderr, summary, output } = await preview(checkout, ["--base", "HEAD"]);
  assert.match(
    summary,
    /This change replaces:\*\*\n> - `office \(tailscale:index\/tailnetKey:TailnetKey\)`\n\n/,
    stderr,
  );
  assert.match(summary, /^\| replace \| `office` \| .* \| `description` \|$/m);
  assert.doesNotMatch(summary, /^\| (create|delete) |hcloud|did not come up|preview failed/m);
  assert.deepEqual([status, broken(summary)], [1, ["no-secret-in-user-data: office"]]);
  assert.ok(!(summary + stderr).includes(API_KEY));
  assert.equal(stdout, summary);
  assert.equal(/^summary<<(\S+)\n(.*)\1\n$/s.exec(output)[2], summary);
});

test("on a stack of one's own, the program as it is passes the pack, and each rule fails a preview", async () => {
  const { stack, changes } = await recordedStack();
  const withPack = async (operation) => {
    const file = join(scratch(), "report.json");
    const args = [join(import.meta.dirname, "engine.ts"), operation, "rehearsal", file];
    const { stdout, stderr } = await run(process.execPath, args, { cwd: stack.folder, env: stack.variables });
    const { ok, violations, unchecked } = JSON.parse(readFileSync(file, "utf8"));
    assert.deepEqual([ok, violations], [true, []], stdout + stderr);
    return unchecked;
  };
  assert.ok((await withPack("preview")).includes("edge-base"));
  assert.deepEqual(await withPack("up"), []);

  const checkout = checkoutWith(`
    if (is("Firewall", "office")) edit("rules", (rules) => [...rules, { ...rules[0], port: "8080" }]);
    if (is("Server", "office")) {
      opts.ignoreChanges = [];
      edit("userData", (text) => text.replace("PasswordAuthentication no", "PasswordAuthentication yes") + "# ${API_KEY}");
    }
    if (is("DnsRecord", "site-A")) props.proxied = false;
    if (is("Command", "edge-site")) edit("connection", ({ hostKey, ...rest }) => rest);
    if (is("Acl", "policy")) edit("acl", (text) => text.replace('"tcp:8787"', '"*"'));`);
  cpSync(join(stack.folder, "Pulumi.rehearsal.yaml"), join(checkout, "Pulumi.rehearsal.yaml"));
  changes.length = 0;
  const { status, stderr, summary } = await preview(checkout, ["--stack", "rehearsal"], stack.variables);
  const expected = [
    "edge-reaches-only-the-secretary: policy",
    "host-key-is-pinned: edge-site",
    "no-other-port: office",
    "no-secret-in-user-data: office",
    "no-ssh-passwords: office",
    "site-is-proxied: site-A",
  ];
  assert.deepEqual([status, broken(summary), changes], [1, expected, []], stderr);
  assert.match(summary, /opens 8080\/tcp on the office/);
  assert.match(summary, /^> - `office \(hcloud:index\/server:Server\)`$/m);
  assert.match(summary, /were not checked:\n\n- `/);
});

test("a base that is not there is refused before anything runs", async () => {
  const { status, stderr, summary } = await preview(ROOT, ["--base", "--no-such $(branch)"]);
  assert.deepEqual([status, summary], [1, ""]);
  assert.match(stderr, /^--no-such \$\(branch\) is no branch or commit/);
});
