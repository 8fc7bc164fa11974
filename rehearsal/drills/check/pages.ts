import assert from "node:assert/strict";
import { waitFor } from "../../../agent/runtime/time.ts";
import { PAGES } from "../../../infra/services/site/site.ts";
import { BEACON } from "../../machines/internet/proxy.ts";
import type { Lab } from "../../machines/lab.ts";
import { served } from "./probes.ts";

/** All that the edge's job writes, and the photo, as a script reads them through the bot filter. */
export async function servesTheCv(lab: Lab, form: "live" | "retired"): Promise<void> {
  const read = (path: string): Promise<string> => served(lab, path, "--user-agent", "python-requests/2.32");
  const [home, project] = [await read("/"), await read("/projects/doorman/")];
  assert.match(home, /application\/ld\+json.*href="projects\/doorman\/#dependencies">Pulumi/s);
  assert.ok(!home.includes(BEACON), "Cloudflare added its analytics, which the page's policy blocks");
  assert.match(project, /<b>author<\/b>.*tests in \d+ files/s);
  assert.deepEqual([home.includes("data-ask"), project.includes("data-ask")], [form === "live", form === "live"]);
  const { basics, projects } = JSON.parse(await read("/resume.json"));
  assert.deepEqual([basics.name, projects[0].roles], ["Ada Example", ["author"]]);
  assert.match(await read(new URL(basics.image).pathname), /^.PNG/);
  assert.match(await read("/llms.txt"), /Ada Example is the author of doorman/);
  assert.ok((await read("/sitemap.xml")).includes(`<loc>${lab.site}/projects/doorman/</loc>`));
  await assert.rejects(read("/embed/"), /403/);
}

export async function pagesFollowRefresh(lab: Lab): Promise<void> {
  await servesTheCv(lab, "live");
  console.log("   A script gets the pages, resume.json, llms.txt, the sitemap and the photo, and not the chat");

  await lab.onBox("edge", `rm -r ${PAGES}/*`);
  await assert.rejects(served(lab, "/projects/doorman/"), /404/);
  assert.match(await served(lab, "/"), /Example Freight/);
  // As its timer does.
  await lab.onBox("edge", "systemctl start doorman-mirror");
  await waitFor("the pages", 120, async () => {
    await lab.onBox("edge", `test -e ${PAGES}/*/retired/sitemap.xml`);
    await servesTheCv(lab, "live");
  });
  assert.equal(
    await lab.onBox("edge", `cd / && runuser -u doorman-mirror -- find ${PAGES} /var/www/doorman -writable ! -type l`),
    "",
  );
  console.log("   A refresh of the mirrors writes the pages again, and the mirror job's user can write none of them");
}
