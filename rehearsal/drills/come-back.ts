import assert from "node:assert/strict";
import { type Drill, note } from "./harness/drill.ts";
import { destroy, up } from "./harness/owner.ts";
import { watchSite } from "./harness/visitor.ts";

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
