import { setTimeout as sleep } from "node:timers/promises";
import { HELLO_TAG } from "../../agent/protocol/chat.ts";
import { textOf } from "../support/scripted-model.ts";
import { type Benchmark, type Figure, ms, timed, times } from "./figures.ts";
import { QUESTION, residentMemory, type System, usualAnswer, withSystem } from "./system.ts";

const MODEL_MS = 2000;

async function atOnce(system: System, count: number, target: number): Promise<Figure> {
  const visitors = await system.visitors(count);
  let answers: string[][] = [];
  const time = await timed(async () => {
    answers = await Promise.all(visitors.map((visitor) => visitor.ask("doorman", QUESTION)));
  });
  const answered = answers.filter(([first]) => first?.startsWith("I count")).length;
  return {
    what: `${count} visitors at once, with 2 s for draft and check`,
    measured: `${answered} answered, the last after ${ms(time)}, ${times(time, MODEL_MS)} the models'`,
    target: `${target} times`,
    met: answered === count && time <= target * MODEL_MS,
  };
}

async function tooMany(system: System, count: number): Promise<Figure> {
  const visitors = await system.visitors(count);
  for (const visitor of visitors) visitor.send(`PRIVMSG doorman :${QUESTION}`);
  const replies = await Promise.all(
    visitors.map((visitor) =>
      visitor.until("a reply", ({ params }) => /^I count|more visitors than/.test(params[1] ?? "")).catch(() => []),
    ),
  );
  const [answered = 0, refused = 0] = ["PRIVMSG", "NOTICE"].map(
    (kind) => replies.filter((lines) => lines.at(-1)?.command === kind).length,
  );
  return {
    what: `${count} at once, which is past the limit`,
    measured: `${answered} answered, ${refused} politely refused`,
    target: "none ignored",
    met: answered + refused === count,
  };
}

export const parallel: Benchmark = () =>
  withSystem(async (system) => {
    const { verdict } = system.model;
    system.model.script = (request) => sleep(MODEL_MS / 2, usualAnswer(request));
    system.model.verdict = (request) => sleep(MODEL_MS / 2).then(() => verdict(request));
    return [await atOnce(system, 20, 1.15), await atOnce(system, 200, 2.5), await tooMany(system, 400)];
  });

/** Without digits, which can look like a phone number and be withheld. */
const nameOf = (nick: string): string => nick.replace(/\d/g, (digit) => "ghijklmnop".charAt(Number(digit)));

export const crowd: Benchmark = () =>
  withSystem(async (system) => {
    system.model.script = ({ messages }) => sleep(500, { text: `You are ${/guest-\w+/.exec(textOf(messages))}` });
    const visitors = await system.visitors(1000);
    for (const visitor of visitors) visitor.send(`@${HELLO_TAG}=1 TAGMSG doorman`);
    for (const visitor of visitors)
      await visitor.until("a greeting", ({ params }) => /book a call/.test(params[1] ?? ""));
    const askers = visitors.filter((_, index) => index % 20 === 0);
    const answers = await Promise.all(askers.map((visitor) => visitor.ask("doorman", `I am ${nameOf(visitor.nick)}`)));
    const answered = askers.filter(({ nick }, index) => answers[index]?.join() === `You are ${nameOf(nick)}`).length;
    const rest = await Promise.all(visitors.map((visitor) => visitor.command().catch(() => undefined)));
    const dropped = rest.filter((lines) => !lines).length;
    const misrouted = rest
      .flatMap((lines) => lines ?? [])
      .filter(({ params }) => params[1]?.startsWith("You are")).length;
    const rss = (name: "doorman" | "ergo"): string => residentMemory(system.pid(name)).toFixed(0);
    return [
      {
        what: "1,000 greeted visitors, 50 of them asking",
        measured: `${answered} answered, ${dropped} dropped, ${misrouted} misrouted; the doorman ${rss("doorman")} MiB, Ergo ${rss("ergo")} MiB`,
        target: "all answered, none lost",
        met: answered === askers.length && dropped + misrouted === 0,
      },
    ];
  });
