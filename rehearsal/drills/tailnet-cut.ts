import { PORTS } from "../../infra/boxes/ports.ts";
import { tapOf } from "../machines/machines.ts";
import { Books } from "./harness/books.ts";
import { secretaryIsInBackoffice } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { arrive, isStillConnected, modelAnswers, page } from "./harness/visitor.ts";

export default {
  title: "The tailnet is cut, in silence",
  async run(lab, afterwards) {
    const visitor = await arrive(lab, afterwards);
    const books = await Books.open(lab, afterwards);
    const caller = await books.offerCall(afterwards);
    // The edge can still reply to those who call it. It reaches no peer, no relay and no coordination server.
    const fromEdge = `iifname ${tapOf(lab.server("edge").id)}`;
    const served = [PORTS.https, PORTS.ircTls, lab.connection("edge").port];
    const rules = [`${fromEdge} udp dport != 53 drop`, `${fromEdge} tcp sport != { ${served} } drop`];
    await lab.machines.withFault("prerouting", rules, async () => {
      await books.askWithoutModel();
      await caller.isPutOff();
      await page(lab);
      note("The site is served, and visitors get answers from facts");
    });
    await modelAnswers(lab);
    await caller.isHeld();
    await books.balance();
    await secretaryIsInBackoffice(lab);
    await isStillConnected(visitor);
  },
} satisfies Drill;
