import { join } from "node:path";
import type { Session } from "../../infra/ergo/session.ts";
import { scratch } from "../scratch.ts";
import type { Reply } from "../scripted-model.ts";
import type { Benchmark, Figure } from "./figures.ts";
import { QUESTION, type System, usualAnswer, withSystem } from "./system.ts";

const use = (name: string, input: object): Reply => ({ tools: [{ name, input }] });
const read = (path: string): Reply => use("read", { path: `doorman/${path}` });

/** Four repositories and long notes fill every part of the briefing. */
function fullProfile(): string {
  const repos = ["doorman", "b", "c", "d"].map((name) => ({ source: join(import.meta.dirname, "../.."), name }));
  const notes = "She has worked on payment systems, build tools and the project that you are looking at.\n\n".repeat(
    100,
  );
  return scratch({ "profile.yaml": JSON.stringify({ name: "Ada", headline: "An example", repos }), "about.md": notes });
}

async function costOf(
  system: System,
  what: string,
  target: number,
  replies: Reply[] = [],
  visitor?: Session,
): Promise<Figure> {
  const { model } = system;
  model.script = (request) => replies.shift() ?? usualAnswer(request);
  model.coolCache();
  const before = model.billed;
  await (visitor ?? (await system.visitors(1))[0])?.ask("doorman", QUESTION);
  const cost = (model.billed - before) / 1e9;
  return { what, measured: `$${cost.toFixed(4)}`, target: `$${target}`, met: cost <= target };
}

export const costs: Benchmark = async () => [
  await withSystem((system) => costOf(system, "An answer from facts, for the example profile", 0.004)),
  ...(await withSystem(
    async (system) => {
      const [talker] = await system.visitors(1);
      const handOver = use("investigate", { question: "How does the doorman gateway keep spending under the cap?" });
      const greedy = { text: "Let me see. ".repeat(180), ...read("infra/settings.ts") };
      const first = await costOf(system, "The same, with a full briefing", 0.004, [], talker);
      for (const _ of [2, 3]) await talker?.ask("doorman", QUESTION);
      return [
        first,
        await costOf(system, "The same, as a fourth question", 0.004, [], talker),
        await costOf(system, "An investigation that reads two files", 0.06, [
          handOver,
          read("agent/secretary/gateway/ledger.ts"),
          read("agent/secretary/gateway/gateway.ts"),
        ]),
        await costOf(system, "An investigation that never stops reading and writing", 0.15, [
          handOver,
          ...Array(9).fill(greedy),
        ]),
      ];
    },
    {},
    fullProfile(),
  )),
];
