import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { OwnMachineSettings, ownMachineMistakes } from "./own-machine.ts";

function keyPair(...options) {
  const file = join(scratch(), "key");
  execFileSync("ssh-keygen", ["-q", "-C", "ada@nas", "-f", file, ...options]);
  return [file, `${file}.pub`].map((path) => readFileSync(path, "utf8"));
}

const [privateKey, publicKey] = keyPair("-t", "ed25519", "-N", "");
const read = (setting, value) => OwnMachineSettings.shape[setting].safeParse(value);

test("the machine's settings are understood as people paste them", () => {
  const hostKey = publicKey.split(" ").slice(0, 2).join(" ");
  const cases = [
    ["officeSsh", ["ada@nas.example", " ssh://ada@nas.example:22/ "], { user: "ada", host: "nas.example", port: 22 }],
    ["officeSshKey", [privateKey.trim(), privateKey.replaceAll("\n", "\r\n")], privateKey],
    ["officeHostKey", [publicKey, `# nas:22 SSH-2.0\nnas ssh-rsa AAAAB3\nnas ${hostKey}\n`], hostKey],
  ];
  for (const [setting, forms, expected] of cases) {
    for (const form of forms) assert.deepEqual(read(setting, form).data, expected);
  }
});

test("what cannot work is named", () => {
  const cases = [
    ["officeSsh", "nas.example", /user@host/],
    ["officeSsh", "ada@nas:99999", /port from 1/],
    ["officeSshKey", "~/.ssh/id_ed25519", /what a private key file holds/],
    ["officeSshKey", keyPair("-t", "ed25519", "-N", "secret")[0], /has a passphrase/],
    ["officeSshKey", keyPair("-t", "ecdsa", "-m", "PEM", "-N", "secret")[0], /has a passphrase/],
    ["officeHostKey", "SHA256:abc", /ssh_host_ed25519_key.pub/],
    ["officeTailnetAddress", "192.168.1.4", /tailscale ip -4/],
  ];
  for (const [setting, value, cause] of cases) assert.match(read(setting, value).error.issues[0].message, cause);
  assert.deepEqual(
    [{}, { officeSsh: "ada@nas" }].map((given) => ownMachineMistakes(given).length),
    [0, 3],
  );
});
