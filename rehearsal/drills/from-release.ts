import assert from "node:assert/strict";
import { join } from "node:path";
import { waitFor } from "../../agent/runtime/time.ts";
import { ROOT } from "../../infra/package/root.ts";
import type { Lab } from "../machines/lab.ts";
import { newerSettings } from "../support/checkout.ts";
import { query } from "./check/probes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { changeSettings, doorman, startOver, up } from "./harness/owner.ts";
import { arrive, modelAnswers, watchSite } from "./harness/visitor.ts";

const TABLES = ["requests", "records", "calls"];

type Rows = Record<string, unknown>[][];

function holdings(lab: Lab): Promise<Rows> {
  return Promise.all(TABLES.map((table) => query(lab, `SELECT * FROM ${table} ORDER BY rowid`)));
}

/** Later rows and new columns may have joined them. */
async function assertHolds(lab: Lab, before: Rows): Promise<void> {
  const kept = (await holdings(lab)).map((rows, table) =>
    before[table]?.map((old, at) => Object.fromEntries(Object.keys(old).map((column) => [column, rows[at]?.[column]]))),
  );
  assert.deepEqual(kept, before);
}

export default {
  title: "A deployment of the last release is upgraded by `up`, and loses nothing",
  startsOver: true,
  async run(lab, afterwards) {
    const release = process.env.DOORMAN_LAST_RELEASE;
    assert.ok(release, "This drill must be named with --drill, which fetches the last release first");
    await startOver(lab);
    const settings = await lab.rereadSettings();
    afterwards(() => lab.stack.set(settings));
    afterwards(() => lab.stack.useCheckout(ROOT));
    await lab.stack.pulumi("config", "rm-all", ...newerSettings(release, settings));
    await changeSettings(lab, afterwards, { profile: join(release, "profile") });
    lab.stack.useCheckout(release);
    await up(lab);

    await modelAnswers(lab);
    const visitor = await arrive(lab, afterwards);
    const say = async (text: string): Promise<string> => (await visitor.ask("doorman", text)).join("\n");
    await say("Can I book a call?");
    assert.match(await say("1, Grace Hopper, grace@example.org"), /^I have asked Ada/);
    for (const words of [
      "Can I leave a message?",
      "We would like to talk about a staff role.",
      "Alan Turing, alan@example.org",
    ])
      await say(words);
    await waitFor("the transcript", 120, async () =>
      assert.equal(
        (await query(lab, "SELECT id FROM records WHERE kind = 'heard' AND text LIKE 'Alan Turing%'")).length,
        1,
      ),
    );
    const archive = join(lab.folder, "release.backup");
    const before = await holdings(lab);
    await doorman(lab, "backup", "--output", archive);
    assert.deepEqual(
      before[0]?.map(({ state }) => state),
      ["held", "message"],
    );
    const counts = TABLES.map((table, at) => `${before[at]?.length} ${table}`).join(", ");
    note(`The last release took a booking and a message, and holds ${counts}`);

    // The changelog's steps.
    const machines = () =>
      [lab.hetzner.servers, lab.hetzner.primaryIps].map(({ all }) => all.map(({ id }) => id).sort());
    const bought = machines();
    const seen = await watchSite(lab, async () => {
      lab.stack.useCheckout(ROOT);
      await lab.stack.set({ watchBackoffice: "true" });
      await doorman(lab, "backup");
      await up(lab);
    });
    assert.deepEqual([machines(), new Set(seen)], [bought, new Set(["live"])]);
    assert.equal((await lab.stack.lastChanges()).replace, undefined);
    note(`Nothing was replaced, and the site answered all ${seen.length} times`);
    await assertHolds(lab, before);
    assert.match(await doorman(lab, "bookings", "--json"), /grace@example.org/);
    await modelAnswers(lab);
    note("Every row is there, and the model answers");

    await lab.onBox("office", "systemctl stop secretary; rm /var/lib/secretary/secretary.db*");
    await doorman(lab, "restore", archive);
    await assertHolds(lab, before);
    note("The last release's backup brings every row back into an empty office");
  },
} satisfies Drill;
