import type { Line } from "irc-framework";
import { NO_MODEL_TAG, QUESTION_CHARACTERS, STATUS_TAG, TYPING_TAG } from "../../agent/protocol/chat.ts";
import { printable, wrap } from "../../agent/runtime/text.ts";
import { type Session, visit } from "../../infra/services/ergo/session.ts";
import { chatSocket, isChallenge } from "../../infra/services/readiness.ts";
import type { TargetOptions } from "./options.ts";
import { findPlace, ircSocket } from "./place.ts";
import { progress } from "./terminal.ts";

const DEADLINE_MS = 240_000;

/** As one message, however many IRC lines it takes. */
async function send(session: Session, nick: string, question: string, free: boolean): Promise<void> {
  await session.command("CAP REQ :batch draft/multiline");
  const lines = wrap(question).map((line, index) =>
    index === 0 ? `@batch=q PRIVMSG ${nick} :${line}` : `@batch=q;draft/multiline-concat PRIVMSG ${nick} : ${line}`,
  );
  const opening = `${free ? `@${NO_MODEL_TAG}=1 ` : ""}BATCH +q draft/multiline ${nick}`;
  for (const line of [opening, ...lines, "BATCH -q"]) session.send(line);
}

async function printAnswer(session: Session, nick: string): Promise<void> {
  // Other notices are the greeting, or a refusal, which the error then quotes.
  const isNews = (line: Line): boolean =>
    line.command === "401" || (line.nick === nick && (line.command !== "NOTICE" || STATUS_TAG in line.tags));
  for (const deadline = Date.now() + DEADLINE_MS; Date.now() < deadline; ) {
    const { command, params, tags } = (await session.until("answer", isNews)).at(-1) as Line;
    if (command === "401") throw new Error(`${nick} is not on IRC.`);
    if (tags[TYPING_TAG] === "done") return;
    if (command === "NOTICE") progress(params[1] ?? "");
    if (command !== "PRIVMSG") continue;
    progress("");
    console.log(printable(params[1] ?? ""));
  }
  throw new Error("The answer did not end.");
}

export async function ask(words: string[], options: TargetOptions & { free?: boolean }): Promise<void> {
  const question = printable(words.join(" "));
  if (!question) throw new Error('Give a question, as in: doorman ask "How is it tested?"');
  if (question.length > QUESTION_CHARACTERS)
    throw new Error(`The doorman reads at most ${QUESTION_CHARACTERS} characters. Shorten the question.`);
  const place = await findPlace(options);
  progress(`Asking ${place.nick}…`);
  const converse = async (session: Session): Promise<void> => {
    await send(session, place.nick, question, options.free === true);
    await printAnswer(session, place.nick);
  };
  try {
    await visit(chatSocket(place.site), converse).catch((error) =>
      isChallenge(error) ? visit(ircSocket(place), converse) : Promise.reject(error),
    );
  } catch (cause) {
    throw new Error(`No whole answer came from ${place.site}. \`doorman status\` looks for the fault`, { cause });
  } finally {
    progress("");
  }
}
