import { waitFor } from "../../agent/runtime/time.ts";
import { onBoth } from "../machines/lab.ts";
import { Books } from "./harness/books.ts";
import { bootId, bootsAgain, secretaryIsInBackoffice } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { page } from "./harness/visitor.ts";

const REBOOT = "systemd-run --quiet --on-active=1 --timer-property=AccuracySec=1s systemctl reboot";

export default {
  title: "Each box reboots",
  async run(lab, afterwards) {
    const [edge = "", office = ""] = await onBoth((role) => bootId(lab, role));
    const books = await Books.open(lab, afterwards);

    // With the secretary frozen, the question's record is only on the edge when that goes down.
    const thaw = (): Promise<string> => lab.onBox("office", "systemctl kill --signal CONT secretary");
    afterwards(thaw);
    await lab.onBox("office", "systemctl kill --signal STOP secretary");
    await books.askWithoutModel();
    await lab.onBox("edge", REBOOT);
    await bootsAgain(lab, "edge", edge);
    await thaw();
    await page(lab);
    await secretaryIsInBackoffice(lab);
    note("The edge is back, with its firewalls and its site");

    await lab.onBox("office", REBOOT);
    await waitFor("an answer from facts", 120, () => books.askWithoutModel());
    await bootsAgain(lab, "office", office);
    await secretaryIsInBackoffice(lab);
    note("The office is back, and visitors got answers from facts meanwhile");
    await books.balance();
  },
} satisfies Drill;
