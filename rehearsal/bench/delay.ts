import { setTimeout as sleep } from "node:timers/promises";
import { BUTTONS, HELLO_TAG } from "../../agent/protocol/chat.ts";
import type { Session } from "../../infra/services/ergo/session.ts";
import { textOf } from "../support/scripted-model.ts";
import { type Benchmark, median, ms, repeat, timed, times } from "./figures.ts";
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
    const usual = median(alone);
    // A suggestion is pressed after the greeting that makes it.
    const ask = async (visitor: Session): Promise<number> => {
      visitor.send(`@${HELLO_TAG}=1 TAGMSG doorman`);
      await visitor.until("the greeting", ({ params }) => params[1] === BUTTONS.call);
      await sleep(PAUSE_MS);
      return firstLine(visitor, "How do I get in touch?");
    };
    await sample(system, 1, ask);
    const before = system.model.billed;
    const prepared = median(await sample(system, SAMPLES, ask));
    const cost = (system.model.billed - before) / 1e9;

    system.model.script = (request) => {
      const usual = usualAnswer(request) as { text: string };
      return textOf(request.messages).includes("at length")
        ? { text: `${usual.text.replaceAll("\n", "\n\n")}\n\n`.repeat(5) }
        : usual;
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
        what: "Delay added to the models' own time for a checked answer, median",
        measured: `${ms(usual)}, ${times(usual, hop)} a bare hop's ${ms(hop)}`,
        target: "55 hops",
        met: usual <= 55 * hop,
      },
      {
        what: "A suggested question, once prepared",
        measured: `${ms(prepared)}, ${times(prepared, hop)} a hop, for $${cost}`,
        target: "10 hops, and $0",
        met: prepared <= 10 * hop && cost === 0,
      },
      {
        what: "Delay to a visitor by another's 15-line answer",
        measured: ms(added),
        target: "under 50 ms",
        met: added < 50,
      },
    ];
  });
