import { Books } from "./harness/books.ts";
import { bootId, bootsAgain, secretaryIsInBackoffice } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { modelAnswers } from "./harness/visitor.ts";

export default {
  title: "The office loses power",
  async run(lab, afterwards) {
    const boot = await bootId(lab, "office");
    const books = await Books.open(lab, afterwards);
    const caller = await books.offerCall(afterwards);
    await lab.machines.powerOff(lab.server("office"));
    try {
      await books.askWithoutModel();
      await caller.isPutOff();
      note("Visitors get answers from facts, and are told so");
    } finally {
      lab.machines.powerOn(lab.server("office"));
    }
    await bootsAgain(lab, "office", boot);
    await modelAnswers(lab);
    await caller.isHeld();
    await books.balance();
    await secretaryIsInBackoffice(lab);
  },
} satisfies Drill;
