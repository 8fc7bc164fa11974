import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { writeFiles } from "../../infra/boxes/files.ts";
import { sshKey } from "../../infra/settings/keys.ts";
import { run } from "../../scripts/processes.ts";
import { onBoth } from "../machines/lab.ts";
import { sshArguments } from "../machines/ssh.ts";
import { restartedBy } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { changeSettings, editProject, up } from "./harness/owner.ts";
import { arrive, ask, isStillConnected, page } from "./harness/visitor.ts";

export default {
  title: "An edit restarts only what it concerns",
  async run(lab, afterwards) {
    const { model } = lab.internet;
    const settings = await lab.rereadSettings();
    const servers = lab.hetzner.servers.all.map(({ id }) => id);
    const visitor = await arrive(lab, afterwards);
    const restartedByUp = (): Promise<string[]> => restartedBy(lab, () => up(lab));
    const colleague = sshKey(Buffer.alloc(32, "colleague"));
    const colleagueGetsIn = (): Promise<boolean[]> =>
      onBoth(async (role) => {
        const connection = { ...lab.connection(role), privateKey: colleague.privateKey };
        return (await run("ssh", [...sshArguments(lab.folder, connection), "true"])).status === 0;
      });
    afterwards(async () => {
      model.key = `${settings.anthropicKey}`;
      await up(lab);
      assert.deepEqual(await colleagueGetsIn(), [false, false]);
      assert.deepEqual(
        lab.hetzner.servers.all.map(({ id }) => id),
        servers,
      );
      await isStillConnected(visitor);
      note("Undone, the edits shut that key out again. No server was replaced, and a visitor stayed connected");
    });

    await changeSettings(lab, afterwards, { adminSshKeys: `${settings.adminSshKeys}\n${colleague.publicKey}` });
    const edit = editProject(lab, afterwards);
    edit("cloud-init/files/etc/ssh/sshd_config.d/00-doorman.conf", (text) => `${text}LoginGraceTime 101\n`);
    assert.deepEqual(await restartedByUp(), []);
    assert.deepEqual(await colleagueGetsIn(), [true, true]);
    await onBoth((role) => lab.onBox(role, "sshd -T | grep -x 'logingracetime 101'"));
    note("A new admin key and an edited hardening file take effect, and restart none of the services");

    const profile = parseDocument(readFileSync(join(lab.settings.profile ?? "", "profile.yaml"), "utf8"));
    profile.setIn(["contact", "email"], "moved@example.com");
    writeFiles(lab.folder, { "profile/profile.yaml": profile.toString() });
    await changeSettings(lab, afterwards, { profile: join(lab.folder, "profile") });
    assert.deepEqual(await restartedByUp(), ["edge doorman"]);
    assert.match(await page(lab), /moved@example\.com/);
    note("An edited profile restarts the doorman alone");

    model.key = "sk-ant-rehearsal-rotated-key";
    await changeSettings(lab, afterwards, { anthropicKey: model.key, dailyCap: "0" });
    assert.deepEqual(await restartedByUp(), ["office secretary"]);
    assert.match(await ask(lab), /budget for the AI model is spent/);
    note("A new API key and a new cap restart the secretary alone");
  },
} satisfies Drill;
