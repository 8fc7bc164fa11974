import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Lab } from "../machines/lab.ts";
import { homePage } from "./check/probes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { destroy, up } from "./harness/owner.ts";

/** Asks for the site through Cloudflare again and again while the work lasts, and gives each outcome. */
async function watchSite(lab: Lab, work: () => Promise<void>): Promise<string[]> {
  const seen: string[] = [];
  let working = true;
  const watch = async (): Promise<void> => {
    for (; working; await sleep(3000)) {
      const page = await homePage(lab).catch(String);
      const form = page.includes("has retired") ? "retired" : "live";
      seen.push(page.includes("Ada Example") ? form : `no site: ${page}`);
    }
  };
  await Promise.all([watch(), work().finally(() => (working = false))]);
  return seen;
}

export default {
  title: "After a destroy, `up` takes the same edge back, and the site answers throughout",
  async run(lab) {
    const certificates = (): Promise<string> => lab.onBox("edge", "sha256sum /etc/letsencrypt/archive/irc/cert*.pem");
    const siteRecords = () =>
      lab.cloudflare.records.all.filter(({ proxied }) => proxied).sort((a, b) => a.id.localeCompare(b.id));
    const lasting = async () => [lab.server("edge"), siteRecords(), await certificates()];
    const before = await lasting();

    const seen = await watchSite(lab, async () => {
      await destroy(lab);
      await up(lab);
      lab.changes.length = 0;
      await up(lab);
    });
    assert.deepEqual(
      seen.filter((form, at) => form !== seen[at - 1]),
      ["live", "retired", "live"],
    );
    note(`The site answered all ${seen.length} times: live, then retired, then live`);
    assert.deepEqual(await lasting(), before);
    note("The server, its address, the site's records and the Let's Encrypt certificate are the same");
    assert.deepEqual([lab.changes, Object.keys(await lab.stack.lastChanges())], [[], ["same"]]);
    note("The second `up` changed nothing");
  },
} satisfies Drill;
