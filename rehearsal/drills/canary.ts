import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Lab, onBoth } from "../machines/lab.ts";
import { restartedBy } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { changeSettings, editProject, secretLine, secretsOf, up, upFails } from "./harness/owner.ts";

const WRONG_KEY = "sk-ant-rehearsal-wrongKeyCanary";

/** Notes every command line that it sees, some five times a second. */
const WATCH = `systemd-run --quiet --collect --unit watch-processes --property StandardOutput=truncate:/run/processes python3 -uc '
import glob, time
seen = set()
while not time.sleep(0.2):
    for path in glob.glob("/proc/[0-9]*/cmdline"):
        try: line = open(path).read()
        except OSError: continue
        if line not in seen: seen.add(line); print(line)'`;

/** As it is, and as it would look inside base64, wherever there it began. */
function spellings(secret: string): string[] {
  const encoded = ["", " ", "  "].map((shift) => btoa(shift + secret).slice(4, -4));
  return [secret, ...encoded];
}

/** The command lines of this process's descendants, which are Pulumi and all that it starts. */
function commandLines(pid: number | string = process.pid): string[] {
  try {
    const tasks = readdirSync(`/proc/${pid}/task`);
    const children = tasks.flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return [readFileSync(`/proc/${pid}/cmdline`, "utf8"), ...children.flatMap((child) => commandLines(child))];
  } catch {
    // It has just ended.
    return [];
  }
}

function state({ stack }: Lab): string {
  const files = readdirSync(join(stack.folder, ".pulumi"), { recursive: true, withFileTypes: true });
  return files.flatMap((file) => (file.isFile() ? readFileSync(join(file.parentPath, file.name), "utf8") : [])).join();
}

export default {
  title: "No secret shows anywhere, even when a step fails",
  async run(lab, afterwards) {
    const { given, keys } = await secretsOf(lab);
    const secrets = [
      ...given,
      WRONG_KEY,
      keys.edgeToken,
      ...["doorman", "secretary", "steward", "owner"].map(keys.ircPassword),
      ...Object.values(keys.ssh).map(({ deploy }) => secretLine(deploy)),
      ...lab.tailscale.keys.all.map(({ key }) => key),
    ];
    const hostKeys = Object.values(keys.ssh).map(({ host }) => secretLine(host));
    /** `control` is something that must be there, to show that the right place was read. */
    const isClean = (place: string, text: string, control: RegExp, canaries = [...secrets, ...hostKeys]): void => {
      assert.ok(control.test(text), `${place} lacks ${control}`);
      const joined = text.replace(/\\n|\s/g, "");
      const leaked = canaries.filter((secret) => spellings(secret).some((spelling) => joined.includes(spelling)));
      assert.deepEqual({ place, leaked }, { place, leaked: [] });
      note(`None of ${canaries.length} is in ${place}`);
    };

    // Every step runs again, and the last fails with the wrong key in its hands.
    afterwards(() => up(lab));
    editProject(lab, afterwards)("infra/boxes/steps/common.sh", (text) => `${text}# Changed.\n`);
    await changeSettings(lab, afterwards, { anthropicKey: WRONG_KEY });
    afterwards(() => onBoth((role) => lab.onBox(role, "systemctl stop watch-processes; rm /run/processes")));
    await onBoth((role) => lab.onBox(role, WATCH));
    const here = new Set<string>();
    const watcher = setInterval(() => commandLines().map((line) => here.add(line)), 200);
    afterwards(() => clearInterval(watcher));
    assert.deepEqual(await restartedBy(lab, () => upFails(lab, /rejects the API key/)), ["office secretary"]);
    clearInterval(watcher);

    isClean("Pulumi's output", readFileSync(join(lab.folder, "pulumi.log"), "utf8"), /rejects the API key/);
    isClean("the state, with its history", state(lab), /edge-check/);
    isClean("the deploying machine's process list", [...here].join(), /pulumi\0up/);
    const userData = lab.hetzner.servers.all.map((server) => server.userData).join();
    isClean("user data, apart from the host key", userData, /ed25519_private/, secrets);
    await onBoth(async (role) => {
      isClean(`the ${role}'s process list`, await lab.onBox(role, "cat /run/processes"), /bash\0step\.sh/);
      const logs = "journalctl --output export; find /var/log -path /var/log/journal -prune -o -type f -exec cat {} +";
      isClean(`the ${role}'s journal and logs`, await lab.onBox(role, logs), /Joined #backoffice/);
    });
  },
} satisfies Drill;
