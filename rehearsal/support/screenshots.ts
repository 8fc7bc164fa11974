/** Photographs the keyless demo. Writes the README's picture, and every size and scheme into a folder if given one. */

import { join } from "node:path";
import { ROOT } from "../../infra/package/root.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { startDemo } from "../../scripts/demo/demo.ts";
import { Processes } from "../../scripts/processes.ts";
import { askInBrowser, askInChat, launchBrowser } from "./browser.ts";
import { scratch } from "./scratch.ts";

const DEVICES = {
  desktop: { viewport: { width: 1360, height: 1560 }, deviceScaleFactor: 1.25 },
  phone: { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true },
};

const [folder] = process.argv.slice(2);
const processes = new Processes();
const browser = await launchBrowser();
try {
  const settings = { ...AgentSettings.parse({ gamja: false }), anthropicKey: undefined };
  const options = { profile: join(ROOT, "profile"), port: 0, ircPort: 0, state: scratch(), settings };
  const { site } = await startDemo(options, processes);
  for (const [device, screen] of Object.entries(DEVICES)) {
    for (const colorScheme of ["dark", "light"] as const) {
      const page = await browser.newPage({ ...screen, colorScheme, reducedMotion: "reduce" });
      const keep = async (view: string): Promise<unknown> =>
        folder && page.screenshot({ path: join(folder, `${device}-${colorScheme}-${view}.png`) });
      await page.goto(site);
      await keep("home");
      await askInBrowser(page, "When can she start?");
      await askInChat(page, "How does she test her code?");
      await page
        .getByRole("button", { name: /\.ts:\d/ })
        .first()
        .click();
      await page.locator("#chat pre").waitFor();
      await keep("chat");
      if (device === "desktop" && colorScheme === "dark") await page.screenshot({ path: join(ROOT, "docs/site.png") });
      await page.goto(`${site}/projects/doorman/`);
      await keep("project");
      await page.close();
    }
  }
} finally {
  await browser.close();
  await processes.stop();
}
process.exit();
