import type { Line } from "irc-framework";
import {
  CHECK_QUESTION,
  HELLO_TAG,
  LINES_TAG,
  LOBBY,
  NO_MODEL_TAG,
  QUESTION_CHARACTERS,
  ZONE_TAG,
} from "../../contract/chat.ts";
import { Zone } from "../../contract/hand-off.ts";
import { explain } from "../../contract/log.ts";
import type { Link } from "../../irc/link.ts";
import { printable } from "../../irc/text.ts";
import type { Answerer } from "../answers/answer.ts";
import { isPersonal } from "../answers/intents.ts";
import type { Turn } from "../answers/turn.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Journal } from "../office/journal.ts";
import type { Office } from "../office/office.ts";
import { CitedLines } from "./cited-lines.ts";
import type { Conversation, Question } from "./conversation.ts";
import { greetInBrowser, greetOnIrc } from "./greeting.ts";
import { Lobby } from "./lobby.ts";
import { Batches } from "./multiline.ts";
import type { Owner } from "./owner.ts";
import type { Visitor } from "./visitor.ts";
import type { Visitors } from "./visitors.ts";

const MAX_ANSWERS_AT_ONCE = 250;
const TOKEN = /^[\da-f]{32,64}$/;
const FULL = "I have more visitors than I can serve just now. Please try again in a few minutes.";
const TOO_LONG = `That is longer than I can read. Please keep a question under ${QUESTION_CHARACTERS} characters.`;
const IN_PRIVATE = "That is better kept out of a public channel, so I have sent you a private message.";

interface Parts {
  link: Link;
  visitors: Visitors;
  owner: Owner;
  office: Office;
  answerer: Answerer;
  journal: Journal;
  knowledge: () => Knowledge;
}

/** Decides which lines are for the doorman, and hands each to the right conversation. */
export class Desk {
  #parts: Parts;
  #lobby: Lobby;
  #batches = new Batches();
  #citedLines = new CitedLines();
  #answering = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#lobby = new Lobby(parts.link.nick);
  }

  hear(part: Line): void {
    const { link, visitors, knowledge } = this.#parts;
    const line = this.#batches.take(part);
    if (!line) return;
    visitors.watch(line);
    this.#lobby.watch(line);
    if (line.nick === link.nick && line.command === "JOIN") link.send("MODE", [LOBBY]);
    if (line.nick === link.nick || "bot" in line.tags) return;
    this.#parts.owner.hear(line);
    if (this.#parts.office.orders.banned.includes(line.hostname)) return;

    const [target = "", raw = ""] = line.params;
    const inLobby = target.toLowerCase() === LOBBY;
    const inPrivate = target.toLowerCase() === link.nick.toLowerCase();
    if (line.command === "JOIN" && inLobby) {
      const visitor = visitors.admit(line);
      if (visitor) greetOnIrc(visitor, knowledge(), link.nick, true);
    } else if (line.command === "TAGMSG" && inPrivate && HELLO_TAG in line.tags) {
      this.#welcome(line, line.tags[HELLO_TAG] ?? "");
    } else if (line.command === "TAGMSG" && inPrivate && LINES_TAG in line.tags) {
      this.#citedLines.show(link, line, visitors.find(line.nick));
    } else if (line.command === "PRIVMSG" && (inLobby || inPrivate) && !raw.startsWith("\x01")) {
      const text = raw.split("\n").map(printable).join("\n").trim();
      const question = text && inLobby ? this.#lobby.questionIn(line.nick, text, knowledge) : text;
      if (question) this.#take(line, question, inLobby && !this.#lobby.isQuiet);
    }
  }

  #welcome(line: Line, token: string): void {
    const { link, visitors, knowledge } = this.#parts;
    const returning = visitors.resume(line, token);
    const visitor = returning ?? visitors.admit(line);
    if (returning) returning.catchUp();
    else if (visitor) greetInBrowser(visitor, knowledge());
    else link.notice(line.nick, FULL);
    if (visitor && TOKEN.test(token)) visitors.makeResumable(visitor, token);
  }

  #take(line: Line, text: string, inLobby: boolean): void {
    const { link, visitors, knowledge } = this.#parts;
    const visitor = visitors.admit(line);
    if (!visitor || (this.#answering >= MAX_ANSWERS_AT_ONCE && !visitor.busy)) {
      link.notice(line.nick, FULL);
    } else if (text.length > QUESTION_CHARACTERS) {
      visitor.notice(inLobby, TOO_LONG);
    } else {
      visitor.activeAt = Date.now();
      greetOnIrc(visitor, knowledge(), link.nick, inLobby);
      const question = { text, useModel: !(NO_MODEL_TAG in line.tags) };
      visitor.zone = Zone.safeParse(line.tags[ZONE_TAG]).data ?? visitor.zone;
      if (this.#parts.owner.relay(visitor, text)) visitor.showTyping(inLobby, "done");
      else if (inLobby && isPersonal(text)) this.#moveToPrivate(visitor, question);
      else this.#ask(inLobby ? visitor.inLobby : visitor.inPrivate, question);
    }
  }

  #moveToPrivate(visitor: Visitor, question: Question): void {
    visitor.say(true, IN_PRIVATE);
    this.#ask(visitor.inPrivate, question);
  }

  #ask(conversation: Conversation, first: Question): void {
    conversation.ask(first, async (question) => {
      const turn = this.#turn(conversation, question);
      this.#answering++;
      try {
        turn.record({ kind: "heard", text: question.text });
        await this.#parts.answerer.answer(turn);
      } catch (error) {
        this.#parts.journal.alert(`Could not answer: ${explain(error)}`);
        turn.say("Sorry, something went wrong on my side. Please ask again in a minute.");
      }
      this.#answering--;
    });
  }

  #turn(conversation: Conversation, question: Question): Turn {
    const { visitor, inLobby, memory } = conversation;
    const record: Turn["record"] = (happening) => {
      if (question.useModel || question.text !== CHECK_QUESTION)
        this.#parts.journal.record(conversation.party, happening);
    };
    return {
      question: question.text,
      useModel: question.useModel,
      inLobby,
      memory,
      visitor: visitor.address,
      zone: visitor.zone,
      conversations: [visitor.inPrivate.id, visitor.inLobby.id],
      record,
      say: (line, tags) => {
        // The rest of an answer must not talk over the owner.
        if (this.#parts.owner.holds(visitor)) return;
        visitor.say(inLobby, line, tags);
        record({ kind: "said", text: line });
      },
      showWork: (status) => visitor.showWork(inLobby, status),
      isAbandoned: () => visitor.presence === "gone" || this.#parts.owner.holds(visitor),
      moveToPrivate: () => this.#moveToPrivate(visitor, question),
    };
  }
}
