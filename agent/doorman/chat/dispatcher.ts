import type { Line } from "irc-framework";
import {
  CHECK_QUESTION,
  FROM_TAG,
  HELLO_TAG,
  JOB_CHARACTERS,
  JOB_TAG,
  LINES_TAG,
  LOBBY,
  NO_MODEL_TAG,
  NUMBER_TAG,
  QUESTION_CHARACTERS,
  takePart,
  ZONE_TAG,
} from "../../protocol/chat.ts";
import { FORM_TAG, type Submission } from "../../protocol/form.ts";
import { knownZone } from "../../runtime/clock.ts";
import { Batches, type Link } from "../../runtime/irc.ts";
import { explain } from "../../runtime/program.ts";
import { asLabel, cleaned } from "../../runtime/text.ts";
import type { Answerer } from "../answer.ts";
import type { Dossier } from "../dossier.ts";
import { readSubmission } from "../form/reading.ts";
import type { Journal } from "../office/journal.ts";
import type { Office } from "../office/office.ts";
import type { Spool } from "../office/spool.ts";
import type { Turn } from "../turn.ts";
import type { Backoffice } from "./backoffice.ts";
import type { CitedLines } from "./cited-lines.ts";
import { greetInBrowser, greetOnIrc } from "./greeting.ts";
import { isPersonal, Lobby } from "./lobby.ts";
import { isRoom } from "./rooms.ts";
import type { Conversation, Question, Visitor } from "./visitor.ts";
import type { Visitors } from "./visitors.ts";

const MAX_ANSWERS_AT_ONCE = 250;
const TOKEN = /^[\da-f]{32,64}$/;
const FULL = "I have more visitors than I can serve just now. Please try again in a few minutes.";
const TOO_LONG = `That is longer than I can read. Please keep a question under ${QUESTION_CHARACTERS} characters.`;
const IN_PRIVATE = "That is better kept out of a public channel, so I answer you in private.";

const JOB_REFUSED = `That advertisement did not reach me whole. Please paste it again, with at most ${JOB_CHARACTERS} characters.`;

/** What stands in the transcript for these. */
const SUBMITTED = { send: "(confirmed the form)", link: "(opened the link in a confirmation)" };

type Attached = { isJob?: boolean; submission?: Submission };

interface Parts {
  link: Link;
  visitors: Visitors;
  backoffice: Backoffice;
  office: Office;
  answerer: Answerer;
  journal: Journal;
  spool: Spool;
  citedLines: CitedLines;
  dossier: () => Dossier;
}

/** Decides which lines are for the doorman, and hands each to the right conversation. */
export class Dispatcher {
  #parts: Parts;
  #lobby: Lobby;
  #batches = new Batches();
  #answering = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#lobby = new Lobby(parts.link.nick);
  }

  hear(part: Line): void {
    const { link, visitors, dossier } = this.#parts;
    const line = this.#batches.take(part);
    if (!line) return;
    visitors.rooms.watch(line);
    this.#lobby.watch(line);
    const [target = "", raw = ""] = line.params;
    if (line.nick === link.nick && line.command === "JOIN" && target === LOBBY) {
      link.send("MODE", [LOBBY]);
      link.send("LIST", []);
    }
    if (line.nick === link.nick || "bot" in line.tags) return;
    this.#parts.backoffice.hear(line);
    if (this.#parts.office.orders.banned.includes(line.hostname)) return;

    const inLobby = target.toLowerCase() === LOBBY;
    const inPrivate = target.toLowerCase() === link.nick.toLowerCase() || isRoom(target);
    if (line.command === "JOIN" && inLobby) {
      const visitor = visitors.admit(line);
      if (visitor) greetOnIrc(visitor, dossier(), link.nick, true);
    } else if (line.command === "TAGMSG" && inPrivate && HELLO_TAG in line.tags) {
      this.#welcome(line, line.tags[HELLO_TAG] ?? "");
    } else if (line.command === "TAGMSG" && inPrivate && LINES_TAG in line.tags) {
      this.#parts.citedLines.show(link, visitors.rooms.of(line), line.tags[LINES_TAG] ?? "", dossier());
    } else if (line.command === "TAGMSG" && inPrivate && JOB_TAG in line.tags) {
      const job = takePart(visitors.admit(line)?.parts ?? [], line.tags[JOB_TAG] ?? "");
      if (job !== undefined) this.#take(line, cleaned(job), false, { isJob: true });
    } else if (line.command === "TAGMSG" && inPrivate && FORM_TAG in line.tags) {
      this.#takeForm(line);
    } else if (line.command === "PRIVMSG" && (inLobby || inPrivate) && !raw.startsWith("\x01")) {
      const text = cleaned(raw);
      const question = text && inLobby ? this.#lobby.questionIn(line.nick, text, dossier) : text;
      if (question) this.#take(line, question, inLobby && !this.#lobby.isQuiet);
    }
  }

  #welcome(line: Line, token: string): void {
    const { link, visitors, dossier } = this.#parts;
    const returning = visitors.resume(line, token);
    const visitor = returning ?? visitors.admit(line);
    if (visitor) visitor.inBrowser = true;
    if (visitor && TOKEN.test(token)) visitors.makeResumable(visitor, token);
    returning?.acknowledge(line.tags[NUMBER_TAG]);
    if (returning) returning.catchUp();
    else if (visitor) greetInBrowser(visitor, dossier());
    else link.notice(line.nick, FULL);
    if (!visitor) return;
    visitor.label = asLabel(line.tags[FROM_TAG] ?? "") || visitor.label;
    this.#recordLabel(visitor.inPrivate);
  }

  #recordLabel(conversation: Conversation): void {
    const { label } = conversation.visitor;
    if (label !== conversation.label) this.#parts.journal.record(conversation.party, { kind: "from", text: label });
    conversation.label = label;
  }

  #takeForm(line: Line): void {
    const visitor = this.#parts.visitors.admit(line);
    const json = visitor && takePart(visitor.parts, line.tags[FORM_TAG] ?? "");
    if (!visitor || json === undefined) return;
    const submission = readSubmission(json);
    if (!submission) visitor.notice(false, "That form or link did not reach me whole. Please try again.");
    else if (submission.action === "fill") visitor.edits = submission;
    else this.#take(line, SUBMITTED[submission.action], false, { submission });
  }

  #take(line: Line, text: string, inLobby: boolean, { isJob = false, submission }: Attached = {}): void {
    const { link, visitors, dossier } = this.#parts;
    const visitor = visitors.admit(line);
    if (!visitor || (this.#answering >= MAX_ANSWERS_AT_ONCE && !visitor.busy)) {
      link.notice(line.nick, FULL);
    } else if (!text || text.length > (isJob ? JOB_CHARACTERS : QUESTION_CHARACTERS)) {
      visitor.notice(inLobby, isJob ? JOB_REFUSED : TOO_LONG);
    } else {
      visitor.activeAt = Date.now();
      visitor.acknowledge(line.tags[NUMBER_TAG]);
      greetOnIrc(visitor, dossier(), link.nick, inLobby);
      const question: Question = { text, isJob, useModel: !(NO_MODEL_TAG in line.tags), heardAt: performance.now() };
      if (!inLobby) [question.submission, visitor.edits] = [submission ?? visitor.edits, undefined];
      visitor.zone = knownZone(line.tags[ZONE_TAG]) ?? visitor.zone;
      if (!submission && this.#parts.backoffice.relay(visitor, text)) visitor.showTyping(inLobby, "done");
      else if (inLobby && isPersonal(text)) this.#moveToPrivate(visitor, question);
      else this.#ask(inLobby ? visitor.inLobby : visitor.inPrivate, question);
    }
  }

  #moveToPrivate(visitor: Visitor, question: Question): void {
    visitor.say(true, IN_PRIVATE);
    this.#ask(visitor.inPrivate, question);
  }

  #ask(conversation: Conversation, first: Question): void {
    this.#recordLabel(conversation);
    conversation.ask(first, async (question) => {
      const turn = this.#turn(conversation, question);
      this.#answering++;
      try {
        await this.#parts.spool.paced(() =>
          turn.record({ kind: question.isJob ? "job" : "heard", text: question.text }),
        );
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
      isJob: question.isJob,
      useModel: question.useModel,
      submission: question.submission,
      heardAt: question.heardAt,
      inBrowser: visitor.inBrowser,
      inLobby,
      memory,
      visitor: visitor.address,
      zone: visitor.zone,
      conversations: [visitor.inPrivate.id, visitor.inLobby.id],
      record,
      say: (line) => {
        // The rest of an answer must not talk over the owner.
        if (this.#parts.backoffice.holds(visitor) && question.submission?.action !== "send") return;
        const said = typeof line === "string" ? { text: line } : line;
        const lines = this.#parts.citedLines.linesOf(said, inLobby || !visitor.inBrowser);
        for (const [piece, tags] of lines) visitor.say(inLobby, piece, tags);
        record({ kind: "said", text: said.text });
      },
      offer: (labels) => this.#parts.backoffice.holds(visitor) || visitor.offer(inLobby, labels),
      showForm: (view) => inLobby || visitor.showForm(view),
      showWork: (status) => visitor.showWork(inLobby, status),
      isAbandoned: () => visitor.presence === "gone" || this.#parts.backoffice.holds(visitor),
      moveToPrivate: () => this.#moveToPrivate(visitor, question),
    };
  }
}
