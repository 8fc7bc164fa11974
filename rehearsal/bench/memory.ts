import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { doormanRelease } from "../../infra/services/bundle.ts";
import { type Benchmark, type Figure, repeat, times } from "./figures.ts";
import { NODE, QUESTION, residentMemory, type System, withSystem } from "./system.ts";

const REST_MS = 30_000;
const TARGETS = { doorman: 1.8, secretary: 2.2 };
const FLAT = 1.05;

export const size: Benchmark = async () => {
  const bytes = Buffer.byteLength((await doormanRelease())["bin/doorman.cjs"] ?? "");
  return [
    {
      what: "The doorman's bundle",
      measured: `${Math.ceil(bytes / 1000)} KB`,
      target: "678 KB",
      met: bytes <= 678_000,
    },
  ];
};

/** Visitors come ten at a time, ask four questions each, and leave. */
async function answer(system: System, count: number): Promise<Record<keyof typeof TARGETS, number>> {
  await repeat(count / 40, async () => {
    const visitors = await system.visitors(10);
    await Promise.all(visitors.map((visitor) => repeat(4, () => visitor.ask("doorman", QUESTION))));
    for (const visitor of visitors) visitor.close();
    if (system.model.calls.splice(0).length !== 80) throw new Error("Some answers did not come from the model.");
  });
  await sleep(REST_MS);
  return { doorman: residentMemory(system.pid("doorman")), secretary: residentMemory(system.pid("secretary")) };
}

function memory(counts: number[]): Benchmark {
  return () =>
    withSystem(async (system) => {
      const idle = spawn(NODE, ["-e", "process.stdin.resume()"]);
      const readings = await repeat(counts.length, (index) =>
        answer(system, (counts[index] ?? 0) - (counts[index - 1] ?? 0)),
      );
      const empty = residentMemory(idle.pid);
      idle.kill();
      return (["doorman", "secretary"] as const).map((name): Figure => {
        const all = readings.map((reading) => reading[name]);
        const [before, last = NaN] = [all.at(-2), all.at(-1)];
        const what = `The ${name}'s RSS, 30 s after ${counts.join(", ")} answers`;
        const measured = `${all.map((rss) => rss.toFixed(1)).join(", ")} MiB`;
        if (before)
          return { what, measured, target: "flat: the last within 5% of the one before", met: last <= before * FLAT };
        return {
          what,
          measured: `${measured}, ${times(last, empty)} an empty Node's ${empty.toFixed(1)}`,
          target: `${TARGETS[name]} times`,
          met: last <= empty * TARGETS[name],
        };
      });
    });
}

export const footprint: Benchmark = memory([200]);
export const growth: Benchmark = memory([200, 2000, 10_000]);
