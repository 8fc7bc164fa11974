import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../../infra/ergo/session.ts";
import { textOf } from "../scripted-model.ts";
import { type Benchmark, median, ms, percentile, repeat, timed, times } from "./figures.ts";
import { firstLine, type System, usualAnswer, withSystem } from "./system.ts";

const SAMPLES = 200;
/** Visitors do not come back to back, and a core that has gone idle is slower to answer. */
const PAUSE_MS = 20;

/** A new visitor for each sample, because Ergo slows down one who talks fast. */
async function sample(
  system: System,
  count: number,
  measure: (visitor: Session) => Promise<number>,
): Promise<number[]> {
  const visitors = await system.visitors(count);
  return repeat(count, (index) => sleep(PAUSE_MS).then(() => measure(visitors[index] as Session)));
}

export const delay: Benchmark = () =>
  withSystem(async (system) => {
    const [listener] = (await system.visitors(1)) as [Session];
    const hop = median(
      await sample(system, SAMPLES, (visitor) =>
        timed(() => {
          visitor.send(`PRIVMSG ${listener.nick} :Hello`);
          return listener.until("the line", ({ command }) => command === "PRIVMSG");
        }),
      ),
    );
    const alone = await sample(system, SAMPLES, firstLine);
    const [usual, slow] = [median(alone), percentile(alone, 0.95)];

    system.model.script = (request) => {
      const usual = usualAnswer(request) as { text: string };
      return textOf(request.messages).includes("at length") ? { text: `${usual.text}\n`.repeat(4) } : usual;
    };
    const beside = await sample(system, 50, async (visitor) => {
      const [talker] = (await system.visitors(1)) as [Session];
      const [lines, time] = await Promise.all([talker.ask("doorman", "Tell me at length"), firstLine(visitor)]);
      if (lines.length < 15) throw new Error(`The long answer had ${lines.length} lines.`);
      return time;
    });
    const added = median(beside) - usual;
    return [
      {
        what: "Delay added to the first sentence, median",
        measured: `${ms(usual)}, ${times(usual, hop)} a bare hop's ${ms(hop)}`,
        target: "25 hops, about 10 ms",
        met: usual <= 25 * hop,
      },
      {
        what: "The same, 95th percentile",
        measured: `${ms(slow)}, ${times(slow, hop)} a hop`,
        target: "50 hops",
        met: slow <= 50 * hop,
      },
      {
        what: "Delay to a visitor by another's 15-line answer",
        measured: ms(added),
        target: "under 50 ms",
        met: added < 50,
      },
    ];
  });
