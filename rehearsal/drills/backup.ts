import assert from "node:assert/strict";
import { waitFor } from "../../agent/runtime/time.ts";
import type { Lab } from "../machines/lab.ts";
import { query } from "./check/probes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { destroy, doorman, up } from "./harness/owner.ts";
import { modelAnswers } from "./harness/visitor.ts";

async function holdings(lab: Lab): Promise<{ records: unknown[]; spent: number }> {
  const records = (await query(lab, "SELECT id FROM records")).map(({ id }) => id);
  const [total] = await query(lab, "SELECT total(spent_nanos) AS spent FROM days");
  return { records, spent: Number(total?.spent) };
}

export default {
  title: "The office's data outlives the office",
  async run(lab) {
    await modelAnswers(lab);
    await waitFor("a transcript", 120, async () => assert.ok((await holdings(lab)).records.length > 0));
    const before = await holdings(lab);
    assert.ok(before.spent > 0);

    const daily =
      "systemctl is-active secretary-backup.timer; systemctl start secretary-backup; ls /var/lib/secretary/backups";
    const day = /(\S+)\.db\.gz\n$/.exec(await lab.onBox("office", daily))?.[1] ?? "";
    await lab.onBox(
      "office",
      "systemctl stop secretary; cd /var/lib/secretary; rm -f secretary.db-*; seq 9999 >secretary.db",
    );
    assert.match(await doorman(lab, "restore", "--daily", day), /was damaged/);
    assert.ok((await holdings(lab)).spent >= before.spent);
    note(`The daily copy of ${day} mended a ruined database`);

    assert.match(await doorman(lab, "backup"), /^Saved /);
    await destroy(lab);
    const archive = /doorman restore --stack \S+ '(.+?)'/.exec(await up(lab))?.[1];
    assert.ok(archive, "`up` did not say how to restore");
    await modelAnswers(lab);
    const fresh = await holdings(lab);
    assert.ok(!fresh.records.includes(before.records[0]));

    await doorman(lab, "restore", archive);
    const after = await holdings(lab);
    assert.deepEqual(
      [...before.records, ...fresh.records].filter((id) => !after.records.includes(id)),
      [],
    );
    assert.ok(after.spent >= before.spent + fresh.spent);
    note(`The destroy's archive brought ${before.records.length} records and their spend into the new office`);
  },
} satisfies Drill;
