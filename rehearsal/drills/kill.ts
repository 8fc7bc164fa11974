import assert from "node:assert/strict";
import { waitFor } from "../../agent/runtime/time.ts";
import { ROLES } from "../machines/lab.ts";
import { Books } from "./harness/books.ts";
import { SERVICES, secretaryIsInBackoffice } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { modelAnswers, page } from "./harness/visitor.ts";

export default {
  title: "Each service is killed",
  async run(lab, afterwards) {
    const books = await Books.open(lab, afterwards);
    for (const role of ROLES) {
      for (const service of SERVICES[role]) {
        const show = `systemctl show --value --property MainPID ${service}`;
        await books.causeAuditRow();
        const killed = await lab.onBox(role, `${show}; systemctl kill --kill-whom main --signal KILL ${service}`);
        if (service === "secretary") assert.match(await books.ask(), /\d+ tests/);
        await waitFor(`${service} on the ${role}`, 120, async () =>
          assert.notEqual(await lab.onBox(role, `systemctl is-active --quiet ${service}; ${show}`), killed),
        );
        await Promise.all([modelAnswers(lab), page(lab)]);
      }
      note(`On the ${role}, these came back by themselves: ${SERVICES[role].join(", ")}`);
    }
    await secretaryIsInBackoffice(lab);
    await books.balance();
  },
} satisfies Drill;
