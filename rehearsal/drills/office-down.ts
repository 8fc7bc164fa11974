import { type Drill, note } from "./harness/drill.ts";
import { answersWithoutModel } from "./harness/visitor.ts";

export default {
  title: "With the secretary stopped, visitors are still answered",
  async run(lab, afterwards) {
    afterwards(() => lab.onBox("office", "systemctl start secretary"));
    await lab.onBox("office", "systemctl stop secretary");
    await answersWithoutModel(lab);
    note("A visitor gets an answer from facts, and is told so");
  },
} satisfies Drill;
