import assert from "node:assert/strict";
import { ROLES } from "../machines/lab.ts";
import { Books } from "./harness/books.ts";
import { type Drill, note } from "./harness/drill.ts";
import { arrive, FROM_FACTS, isStillConnected, modelAnswers, page } from "./harness/visitor.ts";

/** As root, so the blocks that ext4 keeps back go too. */
const FILL = `for size in 1G 64M 4M 256K 4K; do
  while fallocate --length $size /filler.$((++count)) 2>/dev/null; do :; done
done
df --output=avail / | tail -n 1`;

/** Until its log has grown to full size, SQLite needs no new block. Emptying the log makes the next write need one. */
const EMPTY_THE_LOG = `runuser -u secretary -- python3 -Ic '
import sqlite3
sqlite3.connect("/var/lib/secretary/secretary.db").execute("PRAGMA wal_checkpoint(TRUNCATE)")'`;

export default {
  title: "Each disk fills up",
  async run(lab, afterwards) {
    const visitor = await arrive(lab, afterwards);
    const books = await Books.open(lab, afterwards);
    const caller = await books.offerCall(afterwards);
    for (const role of ROLES) afterwards(() => lab.onBox(role, "rm -f /filler.*"));

    assert.equal(Number(await lab.onBox("edge", FILL)), 0);
    await books.causeAuditRow();
    await page(lab);
    note("With the edge's disk full, the site is served and the model answers");

    assert.equal(Number(await lab.onBox("office", `${EMPTY_THE_LOG}\n${FILL}`)), 0);
    const calls = lab.internet.model.calls.length;
    assert.match(await books.ask(), FROM_FACTS);
    await caller.isPutOff();
    assert.equal(lab.internet.model.calls.length, calls);
    note(
      "With the office's full too, visitors get answers from facts, and nothing is spent that cannot be written down",
    );

    for (const role of ROLES) await lab.onBox(role, "rm /filler.*");
    await modelAnswers(lab);
    await caller.isHeld();
    await books.balance();
    await isStillConnected(visitor);
  },
} satisfies Drill;
