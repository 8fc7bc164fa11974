import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { Argument, program } from "commander";
import { greeting, start } from "./arrival.ts";
import { costs } from "./costs.ts";
import { crowd, parallel } from "./crowds.ts";
import { delay } from "./delay.ts";
import type { Benchmark } from "./figures.ts";
import { limits } from "./limits.ts";
import { footprint, growth, size } from "./memory.ts";
import { history, repositories, scale, searches } from "./repositories.ts";
import { store } from "./store.ts";
import { NODE } from "./system.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  size,
  footprint,
  growth,
  delay,
  parallel,
  crowd,
  repositories,
  searches,
  history,
  scale,
  costs,
  store,
  greeting,
  start,
  limits,
};

program
  .name("npm run bench --")
  .description("Measures the shipped agents against their targets, and prints a Markdown table.")
  .addArgument(new Argument("[names...]", "by default, all").choices(Object.keys(BENCHMARKS)))
  .addHelpText("after", "\nDOORMAN_BENCH_NODE names the Node that runs the agents. The boxes have version 20.")
  .parse();

const version = execFileSync(NODE, ["--version"], { encoding: "utf8" }).trim();
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}. The agents run on Node ${version}.\n`,
);
console.log("| What | Measured | Target | Met |\n|---|---|---|---|");
for (const name of program.args.length > 0 ? program.args : Object.keys(BENCHMARKS)) {
  for (const { what, measured, target = "", met } of (await BENCHMARKS[name]?.()) ?? []) {
    console.log(`| ${what} | ${measured} | ${target} | ${target && (met ? "yes" : "**no**")} |`);
    if (met === false) process.exitCode = 1;
  }
}
process.exit();
