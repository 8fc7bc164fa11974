/** Goes past each stated limit, while another visitor keeps asking. The agents run under their shipped heap limit. */
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { LIMITS } from "../../agent/indexer/clone.ts";
import { refreshMirrors } from "../../agent/indexer/mirror.ts";
import { locateRepository } from "../../agent/profile/repository.ts";
import { inParts, JOB_TAG } from "../../agent/protocol/chat.ts";
import { FORM_TAG } from "../../agent/protocol/form.ts";
import { explain } from "../../agent/runtime/program.ts";
import type { Session } from "../../infra/services/ergo/session.ts";
import { tagged } from "../../web/browser/lines.ts";
import { commit, scratch } from "../support/scratch.ts";
import { textOf } from "../support/scripted-model.ts";
import { SHOP, shopProfile, stranger } from "../support/shop.ts";
import { type Benchmark, type Figure, ms, repeat, timed } from "./figures.ts";
import { firstLine, QUESTION, residentMemory, type System, usualAnswer, withSystem } from "./system.ts";

/** Gives the refusal's words. */
type Excess = (system: System, visitor: Session) => Promise<string>;

const QUICK_MS = 5000;
const UNNOTICED_MS = 1000;
/** The units' MemoryMax. */
const MEMORY_MIB = 512;
const CALL = { model: "claude-haiku-4-5", max_tokens: 1, messages: [{ role: "user", content: "Hi" }] };

const calendar = join(scratch(), "calendar.ics");

async function reply(visitor: Session, pattern: RegExp): Promise<string> {
  return (
    (await visitor.until("a refusal", ({ params }) => pattern.test(params.at(-1) ?? ""))).at(-1)?.params.at(-1) ?? ""
  );
}

async function refusalOf(call: Promise<Response>): Promise<string> {
  return ((await (await call).json()) as { error: { message: string } }).error.message;
}

function withCalendar(content: string): Excess {
  return async (_, visitor) => {
    writeFileSync(calendar, `BEGIN:VCALENDAR\n${content}END:VCALENDAR\n`);
    return (await visitor.ask("doorman", "Can I book a call?"))[0] ?? "";
  };
}

function events(count: number, more: string): string {
  const event = (): string =>
    `BEGIN:VEVENT\nUID:${randomUUID()}\nDTSTART:20200101T090000Z\nDURATION:PT1S\n${more}\nEND:VEVENT\n`;
  return Array.from({ length: count }, event).join("");
}

function cases(): [what: string, refusal: RegExp, Excess][] {
  const repository = locateRepository(
    commit({ "big.txt": Array.from({ length: 200_000 }, () => randomUUID()).join("\n") }),
    "/",
  );
  return [
    [
      "An IRC line of 4 KB",
      /too long/i,
      (_, visitor) => {
        visitor.send(`PRIVMSG doorman :${"x".repeat(4000)}`);
        return reply(visitor, /too long/i);
      },
    ],
    [
      "A question of 2,400 characters",
      /under 2000/,
      async (_, visitor) => {
        await visitor.command("CAP REQ :batch draft/multiline");
        const lines = Array(6).fill(`@batch=b PRIVMSG doorman :${"x".repeat(400)}`);
        for (const line of ["BATCH +b draft/multiline doorman", ...lines, "BATCH -b"]) visitor.send(line);
        return reply(visitor, /under 2000/);
      },
    ],
    [
      "A job advertisement of 12,500 characters",
      /at most 12000/,
      (_, visitor) => {
        for (const part of inParts("x".repeat(12_500))) visitor.send(tagged({ [JOB_TAG]: part }, "TAGMSG doorman"));
        return reply(visitor, /at most 12000/);
      },
    ],
    [
      "A message of 4,100 characters",
      /may have 4,000/,
      (_, visitor) => {
        const values = { start: "", zone: "UTC", name: "Sam", email: "sam@example.org", text: "x".repeat(4100) };
        for (const part of inParts(JSON.stringify({ action: "send", kind: "message", values, onlyTime: false })))
          visitor.send(tagged({ [FORM_TAG]: part }, "TAGMSG doorman"));
        return reply(visitor, /may have 4,000/);
      },
    ],
    [
      "A body of 5 MB at the gateway",
      /larger than/,
      ({ callOffice }) => refusalOf(callOffice("/v1/messages", { ...CALL, system: "x".repeat(5e6) })),
    ],
    [
      "JSON nested 2,000 deep at the gateway",
      /nested/,
      ({ callOffice }) => {
        const input_schema = JSON.parse(`${'{"a":'.repeat(2000)}1${"}".repeat(2000)}`);
        return refusalOf(callOffice("/v1/messages", { ...CALL, tools: [{ name: "a", input_schema }] }));
      },
    ],
    [
      "A file of 5 MB for the model to read",
      /too large/,
      async ({ model }, visitor) => {
        await visitor.ask("doorman", "Read the huge file");
        return textOf(model.calls.findLast(({ request }) => request.model.includes("sonnet"))?.request.messages.at(-1));
      },
    ],
    [
      "A repository past its size limit",
      /limit/,
      async () => {
        return (
          await refreshMirrors([repository], scratch(), { limits: { ...LIMITS, cloneBytes: 1e6 } })
        ).problems.join();
      },
    ],
    ["A calendar of 25 MB", /cannot offer/, withCalendar(events(1000, `DESCRIPTION:${"x".repeat(25_000)}`))],
    ["A calendar that repeats every second", /cannot offer/, withCalendar(events(1, "RRULE:FREQ=SECONDLY"))],
    ["A calendar of 20,000 daily events", /cannot offer/, withCalendar(events(20_000, "RRULE:FREQ=DAILY"))],
    ["A calendar of 60,000 yearly events", /cannot offer/, withCalendar(events(60_000, "RRULE:FREQ=YEARLY"))],
    [
      "300 joins from one address",
      /too many/i,
      async ({ ircPort }) => {
        const join = async (): Promise<void> => (await stranger(ircPort, undefined, "198.19.0.1")).send("JOIN #lobby");
        return Promise.all(Array.from({ length: 300 }, join)).then(() => "", explain);
      },
    ],
    [
      "A flood of questions from one address",
      /more than I can take/,
      async ({ ircPort }) => {
        const flooders = await repeat(15, () => stranger(ircPort, undefined, "198.19.0.2"));
        for (const flooder of flooders)
          for (let n = 0; n < 20; n++) flooder.send(`PRIVMSG doorman :Take your time ${"x".repeat(400)}`.slice(0, 420));
        return Promise.any(flooders.map((flooder) => reply(flooder, /more than I can take/)));
      },
    ],
  ];
}

async function tryOne(system: System, [what, refusal, excess]: ReturnType<typeof cases>[number]): Promise<Figure> {
  const [visitor, ...bystanders] = (await system.visitors(41)) as [Session, ...Session[]];
  let [words, over, slowest, memory] = ["", false, 0, 0];
  const watching = (async () => {
    for (let turn = 0; !over; turn++) {
      slowest = Math.max(
        slowest,
        await Promise.race([firstLine(bystanders[turn % 40] as Session, QUESTION), sleep(QUICK_MS, Infinity)]),
      );
      memory = Math.max(memory, ...[system.pid("doorman"), system.pid("secretary")].map(residentMemory));
      await sleep(50);
    }
  })();
  const time = await timed(async () => {
    words = await excess(system, visitor);
  });
  over = true;
  await watching;
  const isRefused = refusal.test(words);
  return {
    what,
    measured: `${isRefused ? "refused" : `not refused (${words.slice(0, 80)})`} in ${ms(time)}; another visitor waited at most ${ms(slowest)}; ${memory.toFixed(0)} MiB`,
    target: "refused in 5 s, under 1 s, under 512 MiB",
    met: isRefused && time <= QUICK_MS && slowest < UNNOTICED_MS && memory < MEMORY_MIB,
  };
}

export const limits: Benchmark = () =>
  withSystem(
    (system) => {
      system.model.script = (request) => {
        const text = textOf(request.messages);
        if (text.includes("Take your time")) return sleep(4000, { text: "Done." });
        if (!text.includes("huge") || text.includes("too large")) return usualAnswer(request);
        return {
          tools: [
            request.model.includes("haiku")
              ? { name: "investigate", input: { question: "huge" } }
              : { name: "read", input: { path: "huge.txt" } },
          ],
        };
      };
      const all = cases();
      return repeat(all.length, (index) => tryOne(system, all[index] as (typeof all)[number]));
    },
    { calendars: pathToFileURL(calendar).href },
    shopProfile(commit({ ...SHOP, "huge.txt": "x\n".repeat(2.5e6) })),
  );
