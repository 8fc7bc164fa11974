import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { launchBrowser } from "../support/browser.ts";
import { runDemo } from "../support/demo.ts";
import { scratch } from "../support/scratch.ts";
import { type Benchmark, median, ms, repeat } from "./figures.ts";

/** Runs in the page, so that the time to ask it does not count. */
const NOTE_GREETING = `window.greeted = new Promise((resolve) => {
  const look = () => document.querySelector("#private .doorman") && resolve(performance.now());
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
})`;

export const greeting: Benchmark = async () => {
  const [demo, browser] = [await runDemo([], {}, scratch(), () => {}), await launchBrowser()];
  const loads: number[] = [];
  const samples = await repeat(15, async () => {
    // A new context, and so an empty cache.
    const page = await browser.newPage();
    await page.addInitScript(NOTE_GREETING);
    await page.goto(`${demo.site}/chat/`);
    const time = await page.evaluate<number>("window.greeted");
    loads.push(await page.evaluate<number>('performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd'));
    await page.close();
    return time;
  });
  await Promise.all([browser.close(), demo.stop()]);
  return [
    {
      what: "Navigation to the greeting in Chromium, median",
      measured: `${ms(median(samples))}, of which ${ms(median(loads))} to load the page`,
    },
  ];
};

export const start: Benchmark = async () => {
  const args = ["start", "--", "--port", "0", "--irc-port", "0", "--state", scratch()];
  const [first = NaN, ...later] = await repeat(6, async () => {
    const begun = performance.now();
    const env = { ...process.env, DOORMAN_API_KEY: "" };
    const npm = spawn("npm", args, {
      cwd: join(import.meta.dirname, "../.."),
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    let time = NaN;
    createInterface(npm.stdout).on("line", (line) => {
      if (!line.includes("ready")) return;
      time = performance.now() - begun;
      npm.kill("SIGINT");
    });
    await once(npm, "close");
    return time;
  });
  return [
    {
      what: "`npm start` to `ready`, median",
      measured: `${ms(median(later))}; ${ms(first)} with nothing mirrored yet`,
    },
  ];
};
