import { join } from "node:path";
import type { Session } from "../../infra/services/ergo/session.ts";
import { scratch } from "../support/scratch.ts";
import { type Reply, textOf } from "../support/scripted-model.ts";
import type { Benchmark, Figure } from "./figures.ts";
import { QUESTION, type System, withSystem } from "./system.ts";

const use = (name: string, input: object): Reply => ({ tools: [{ name, input }] });
const read = (path: string): Reply => use("read", { path: `doorman/${path}` });
/** 150 tokens, at 2.7 bytes each. */
const REPLY: Reply = {
  text: "She tests against real programs rather than mocks, wherever that can be done well. ".repeat(5),
};

/** Four repositories, and notes of so many paragraphs. */
function profileOf(paragraphs: number): string {
  const repos = ["doorman", "b", "c", "d"].map((name) => ({ source: join(import.meta.dirname, "../.."), name }));
  const notes = `${"She has worked on payment systems, build tools and the project that you are looking at. ".repeat(4)}\n\n`;
  return scratch({
    "profile.yaml": JSON.stringify({ name: "Ada", headline: "An example", repos }),
    "about.md": notes.repeat(paragraphs),
  });
}

async function costOf(
  system: System,
  what: string,
  target: number,
  replies: Reply[],
  visitor?: Session,
): Promise<Figure> {
  const { model } = system;
  model.script = () => replies.shift() ?? REPLY;
  const before = model.billed;
  await (visitor ?? (await system.visitors(1))[0])?.ask("doorman", QUESTION);
  const cost = (model.billed - before) / 1e9;
  const dossier = /<dossier>.*/s.exec(textOf(model.calls.at(-1)?.request.system))?.[0] ?? "";
  const measured = `$${cost.toFixed(5)}, for a dossier of ${(Buffer.byteLength(dossier) / 1000).toFixed(1)} KB`;
  return { what, measured, target: `$${target}`, met: cost <= target };
}

const HAND_OVER = use("investigate", { question: "How does the doorman gateway keep spending under the cap?" });

function endless(system: System, what: string): Promise<Figure> {
  const greedy = { text: "Let me see. ".repeat(180), ...read("infra/settings/settings.ts") };
  system.model.coolCache();
  return costOf(system, what, 0.15, [HAND_OVER, ...Array(9).fill(greedy)]);
}

export const costs: Benchmark = async () => [
  ...(await withSystem(
    async (system) => {
      const [talker] = await system.visitors(1);
      const cold = await costOf(system, "A checked answer, with a cold cache", 0.003, [], talker);
      for (let more = 0; more < 10; more++) await talker?.ask("doorman", QUESTION);
      const files = ["ledger", "gateway"].map((name) => read(`agent/secretary/gateway/${name}.ts`));
      return [
        cold,
        await costOf(system, "With a warm cache, late in a conversation", 0.0007, [], talker),
        await costOf(system, "An investigation that reads two files", 0.07, [HAND_OVER, ...files]),
        await endless(system, "One that never stops reading and writing"),
      ];
    },
    {},
    profileOf(49),
  )),
  await withSystem((system) => endless(system, "The same, with the largest profile"), {}, profileOf(84)),
];
