import assert from "node:assert/strict";
import { onBoth } from "../machines/lab.ts";
import { restartedBy } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { changeSettings, editProject, up, upFails } from "./harness/owner.ts";
import { page } from "./harness/visitor.ts";

const SSHD = "cloud-init/files/etc/ssh/sshd_config.d/00-doorman.conf";
const INSTALLED = "find /etc/ssh /etc/nginx /etc/doorman /etc/ufw -type f -exec sha256sum {} + | sort";

const MISTAKES: [path: string, change: (text: string) => string, refusal: RegExp][] = [
  [SSHD, (text) => `${text}PermitNonsense yes\n`, /sshd configuration is invalid, and was not installed/],
  [SSHD, (text) => text.replace("@SSH_PORT@", "2200"), /sshd configuration would lock you out, and was not installed/],
  [
    "infra/services/site/nginx/site.conf",
    (text) => `${text}nonsense on;\n`,
    /nginx configuration is invalid, and was not installed/,
  ],
  [
    "infra/services/ergo/ircd.yaml",
    (text) => text.replace("casemapping: ascii", "casemapping: nonsense"),
    /Ergo configuration is invalid, and was not installed/,
  ],
];

export default {
  title: "An invalid configuration is never installed, and SSH stays where it is",
  async run(lab, afterwards) {
    const installed = (): Promise<string[]> => onBoth((role) => lab.onBox(role, INSTALLED));
    const before = await installed();
    const { port } = lab.connection("edge");
    afterwards(() => up(lab));
    const edit = editProject(lab, afterwards);
    const restarted = await restartedBy(lab, async () => {
      for (const [path, change, refusal] of MISTAKES) {
        edit(path, change);
        note(`${refusal.exec(await upFails(lab, refusal))}`);
        edit(path);
      }
    });
    assert.deepEqual(restarted, []);

    await changeSettings(lab, afterwards, { sshPort: "2200" });
    const refusal = new RegExp(`sshPort cannot change.*${port}.*`);
    note(`${refusal.exec(await upFails(lab, refusal))}`);
    await changeSettings(lab, afterwards, { sshPort: String(port) });

    assert.deepEqual(await installed(), before);
    await page(lab);
    note("No file changed and nothing restarted. The owner can still log in");
  },
} satisfies Drill;
