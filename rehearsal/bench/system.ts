import { execFileSync } from "node:child_process";
import { waitFor } from "../../agent/runtime/time.ts";
import type { Session } from "../../infra/services/ergo/session.ts";
import type { Request } from "../support/model-rules.ts";
import { exampleProfile } from "../support/scratch.ts";
import { type Reply, repeatTestFacts } from "../support/scripted-model.ts";
import { type Programs, separatePrograms } from "../support/separate-programs.ts";
import { stranger } from "../support/shop.ts";
import { repeat } from "./figures.ts";

/** Not one of the suggested ones, whose answers are prepared. */
export const QUESTION = "What do the tests of the project look like?";
/** The boxes run Node 20, which the toolchain cannot. */
export const NODE = process.env.DOORMAN_BENCH_NODE ?? process.execPath;

const AMPLE = { dailyCap: 1000, monthlyCap: 1000, actionsPerHour: 10_000, siteActionsPerHour: 10_000 };

export interface System extends Programs {
  /** Each from an address of their own. */
  visitors(count: number): Promise<Session[]>;
}

/** Four sentences, as the prompt asks, with figures and a reference to check. */
export function usualAnswer(request: Request): Reply {
  const { text } = repeatTestFacts(request) as { text: string };
  return {
    text: `${text}\nThey run against real programs rather than mocks, wherever that can be done. Ask me about any of them, and I will read it for you and point you to the lines that matter.`,
  };
}

/** The shipped bundles and flags, on the example profile, with real Ergo and a model that answers at once. */
export async function withSystem<T>(
  work: (system: System) => Promise<T>,
  settings: object = {},
  profileFolder: string = exampleProfile(),
): Promise<T> {
  const endings: (() => unknown)[] = [];
  const sessions: Session[] = [];
  try {
    const programs = await separatePrograms(
      { ...AMPLE, ...settings },
      { profileFolder, node: NODE, atEnd: (end) => endings.push(end) },
    );
    programs.model.script = usualAnswer;
    for (const name of ["ergo", "secretary", "doorman"] as const) await programs.start(name);
    await waitFor("the doorman", 60, async () => {
      if (!(await (await programs.callOffice("/health")).text()).includes('"doormanInLobby":true'))
        throw new Error("It is not in #lobby.");
    });
    const visitors = async (count: number): Promise<Session[]> => {
      const added = await repeat(count, () => stranger(programs.ircPort));
      sessions.push(...added);
      return added;
    };
    return await work({ ...programs, visitors });
  } finally {
    for (const session of sessions) session.close();
    for (const end of endings) await end();
  }
}

/** In MiB. */
export function residentMemory(pid: number | undefined): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
}

/** Gives the time to the first line of the answer, after waiting for its last. */
export async function firstLine(visitor: Session, question: string = QUESTION): Promise<number> {
  const start = performance.now();
  visitor.send(`PRIVMSG doorman :${question}`);
  await visitor.until("a first line", ({ command }) => command === "PRIVMSG");
  const time = performance.now() - start;
  await visitor.until("the end", ({ tags }) => tags["+typing"] === "done");
  return time;
}
