import assert from "node:assert/strict";
import { onBoth } from "../machines/lab.ts";
import { Books } from "./harness/books.ts";
import { type Drill, note } from "./harness/drill.ts";
import { editProject, up, upFails } from "./harness/owner.ts";
import { arrive, isStillConnected } from "./harness/visitor.ts";

const INSTALLED = `readlink /opt/doorman/current
find /etc/doorman /etc/systemd/system -maxdepth 1 -type f -exec sha256sum {} + | sort`;

export default {
  title: "A release that does not start is rolled back",
  async run(lab, afterwards) {
    const installed = (): Promise<string[]> => onBoth((role) => lab.onBox(role, INSTALLED));
    const before = await installed();
    const visitor = await arrive(lab, afterwards);
    const books = await Books.open(lab, afterwards);
    afterwards(() => up(lab));
    const edit = editProject(lab, afterwards);
    const breakAgents = (saying: string): void => {
      edit("agent/doorman/main.ts", (text) => `${text}\nconsole.error("The doorman ${saying}"); process.exit(1);`);
      // It has migrated the database by then.
      const fault = `$& store.exec("PRAGMA user_version = 999"); throw new Error("The secretary ${saying}");`;
      edit("agent/secretary/main.ts", (text) => text.replace(/const store = openStore\(.*/, fault));
    };

    breakAgents("has a bug");
    const output = await upFails(
      lab,
      /The new doorman did not start.*The doorman has a bug.*previous release is running/s,
    );
    assert.match(output, /The new secretary did not start.*The secretary has a bug.*previous release is running/s);
    assert.deepEqual(await installed(), before);
    note("`up` fails with each agent's log, and the old releases answer");
    await books.balance();

    breakAgents("has another");
    for (const agent of ["doorman", "secretary"]) {
      edit(`infra/services/units/${agent}.service`, (text) => text.replace("/usr/bin/node", "/usr/bin/missing"));
    }
    await upFails(lab, /usr\/bin\/missing.*previous release is running/s);
    assert.deepEqual(await installed(), before);
    assert.deepEqual(await onBoth((role) => lab.onBox(role, "ls /opt/doorman/releases | wc -l")), ["2\n", "2\n"]);
    await isStillConnected(visitor);
    note("A broken unit is rolled back too. Only the good release and the last one tried are kept");
  },
} satisfies Drill;
