import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { writeFiles } from "../boxes/files.ts";
import { deriveKeys } from "./keys.ts";

const SECRET = "0123456789abcdef0123456789abcdef";

function hkdf(label) {
  const options = ["digest:SHA256", `key:${SECRET}`, "salt:doorman", `info:${label}`].flatMap((o) => ["-kdfopt", o]);
  const hex = execFileSync("openssl", ["kdf", "-keylen", "32", ...options, "HKDF"], { encoding: "utf8" });
  return hex.replace(/\W/g, "").toLowerCase();
}

test("keys are HKDF of the root secret, under labels that deployed servers depend on", () => {
  const keys = deriveKeys(SECRET, 3);
  assert.equal(keys.edgeToken, hkdf("edge/3/token"));
  assert.equal(keys.ircPassword("owner"), hkdf("edge/3/irc/owner"));
  assert.equal(keys.fingerprint, hkdf("fingerprint").slice(0, 16));
  const holds = (key, label) =>
    Buffer.from(key.privateKey.replace(/-.*-/g, ""), "base64").includes(Buffer.from(hkdf(label), "hex"));
  assert.ok(holds(keys.ssh.edge.deploy, "edge/3/deploy"));
  assert.ok(holds(keys.ssh.edge.host, "edge/3/host"));
  assert.ok(holds(keys.ssh.office.deploy, "office/deploy"));
  assert.ok(holds(keys.ssh.office.host, "office/host"));
});

test("OpenSSH reads a derived key and finds the same public half", () => {
  const { privateKey, publicKey } = deriveKeys(SECRET, 1).ssh.edge.deploy;
  const folder = scratch();
  writeFiles(folder, { key: privateKey });
  assert.equal(execFileSync("ssh-keygen", ["-y", "-f", join(folder, "key")], { encoding: "utf8" }).trim(), publicKey);
});

test("a new generation changes every key of the edge's and none of the office's", () => {
  const [first, second] = [deriveKeys(SECRET, 1), deriveKeys(SECRET, 2)];
  assert.deepEqual(first.ssh.office, second.ssh.office);
  const ofEdge = (keys) => [keys.ssh.edge.deploy, keys.ssh.edge.host, keys.edgeToken, keys.ircPassword("doorman")];
  for (const [index, key] of ofEdge(first).entries()) assert.notDeepEqual(key, ofEdge(second)[index]);
});
