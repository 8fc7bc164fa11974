import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { run } from "../processes.ts";

const system = { linux: "linux", darwin: "macos" }[process.platform];
const NAME = `ergo-2.15.0-${system}-${process.arch === "x64" ? "x86_64" : "arm64"}`;
const ARCHIVE = gzipSync(createTar([{ name: `${NAME}/ergo`, data: "#!/bin/sh\n", attrs: { mode: "755" } }]));

/** Runs the installer on a machine that has no apt, against releases in a folder. */
async function install(checksum, programs = {}) {
  const releases = scratch({
    [`v2.15.0/${NAME}.tar.gz`]: ARCHIVE,
    "v2.15.0/ergo-2.15.0-checksums.txt": `${checksum}  ${NAME}.tar.gz\n`,
  });
  const bin = join(scratch(), "bin");
  mkdirSync(bin);
  for (const tool of "awk bash curl cut dirname grep gzip mkdir mktemp mv openssl rm sed tar uname".split(" ")) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim(), join(bin, tool));
  }
  for (const [name, script] of Object.entries(programs)) writeFileSync(join(bin, name), script, { mode: 0o755 });
  const tools = scratch();
  const env = {
    PATH: bin,
    DOORMAN_TOOLS: tools,
    DOORMAN_ERGO_RELEASES: `file://${releases}${checksum ? "" : "/missing"}`,
  };
  return {
    bin,
    installed: join(tools, "bin/ergochat"),
    ...(await run(join(import.meta.dirname, "ergo.sh"), [], { env })),
  };
}

const RIGHT = createHash("sha256").update(ARCHIVE).digest("hex");

test("without apt, Ergo comes from its release, even if the chemistry program of that name is on PATH", async () => {
  const { status, stdout, stderr, installed } = await install(RIGHT, { ergo: "#!/bin/sh\necho ErgoSCF 3.8\n" });
  assert.deepEqual([status, stdout.trim()], [0, installed], stderr);
  assert.match(stderr, /Installing Ergo/);
});

test("an Ergo on PATH is used as it is", async () => {
  const { stdout, bin, installed } = await install(RIGHT, { ergo: "#!/bin/sh\necho ergo-2.19.1\n" });
  assert.deepEqual([stdout.trim(), existsSync(installed)], [join(bin, "ergo"), false]);
});

test("a release that fails its checksum is not installed", async () => {
  const { status, stderr, installed } = await install("0".repeat(64));
  assert.deepEqual([status, existsSync(installed)], [1, false]);
  assert.match(stderr, /does not match its published checksum/);
});

test("where Ergo cannot be had, the message says where to get it", async () => {
  const { status, stderr } = await install("");
  assert.equal(status, 1);
  assert.match(stderr, /Get it from https:\/\/ergo.chat/);
});
