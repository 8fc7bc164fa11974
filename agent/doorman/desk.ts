import type { Line } from "irc-framework";
import { HELLO_TAG, LOBBY, NO_MODEL_TAG, SUGGESTION_TAG, TYPING_TAG } from "../contract/chat.ts";
import { explain, log } from "../contract/log.ts";
import type { Link } from "../irc/link.ts";
import { printable } from "../irc/text.ts";
import type { Answerer, Memory } from "./answer.ts";
import { greeting, suggestions } from "./greeting.ts";
import type { Knowledge } from "./knowledge.ts";

interface Conversation extends Memory {
  waiting: Line[];
  busy: boolean;
}

/** Private and public talk are kept apart, so that nothing said in private can surface in the lobby. */
interface Visitor {
  nick: string;
  private: Conversation;
  lobby: Conversation;
}

/** No more than Ergo's `monitor-entries`. */
const MAX_VISITORS = 1000;
const MAX_WAITING = 5;
const TYPING_EVERY_MS = 3000;
const RPL_MONOFFLINE = "731";

/** Decides which lines are for the doorman, and keeps each visitor's conversation to that visitor. */
export class Desk {
  #link: Link;
  #answerer: Answerer;
  #knowledge: () => Knowledge;
  #visitors = new Map<string, Visitor>();
  #addressed: RegExp;

  constructor(link: Link, answerer: Answerer, knowledge: () => Knowledge) {
    this.#link = link;
    this.#answerer = answerer;
    this.#knowledge = knowledge;
    this.#addressed = new RegExp(`^@?${link.nick}(?![\\w-])[:,\\s]*`, "i");
    link.onLine = (line) => this.#hear(line);
    link.onLost = () => this.#visitors.clear();
  }

  #hear(line: Line): void {
    const [target = "", text = ""] = line.params;
    if (line.command === RPL_MONOFFLINE) for (const nick of text.split(",")) this.#forget(nick);
    if (line.nick === this.#link.nick || "bot" in line.tags || "batch" in line.tags) return;

    const inLobby = target.toLowerCase() === LOBBY;
    const inPrivate = target.toLowerCase() === this.#link.nick.toLowerCase();
    if (line.command === "JOIN" && inLobby) {
      const how = `Start a line with "${this.#link.nick}:" to ask in public, or send me a private message.`;
      this.#link.send("NOTICE", [line.nick, how]);
    } else if (line.command === "TAGMSG" && inPrivate && HELLO_TAG in line.tags) {
      this.#greet(line.nick);
    } else if (line.command === "PRIVMSG" && !text.startsWith("\x01") && printable(text)) {
      if (inPrivate || (inLobby && this.#addressed.test(text))) this.#take(line, inLobby);
    }
  }

  #greet(nick: string): void {
    const knowledge = this.#knowledge();
    this.#link.say(nick, greeting(knowledge));
    for (const question of suggestions(knowledge)) this.#link.say(nick, question, { [SUGGESTION_TAG]: "1" });
  }

  #visitor({ nick, hostname }: Line): Visitor {
    const known = this.#visitors.get(nick.toLowerCase());
    if (known) return known;
    const [oldest] = this.#visitors.keys();
    if (oldest && this.#visitors.size >= MAX_VISITORS) this.#forget(oldest);
    const fresh = (): Conversation => ({
      visitor: hostname,
      turns: [],
      toldOfNoModel: false,
      waiting: [],
      busy: false,
    });
    const visitor = { nick, private: fresh(), lobby: fresh() };
    this.#visitors.set(nick.toLowerCase(), visitor);
    // Ergo then says when the nick is given up, so that its next holder inherits nothing.
    this.#link.send("MONITOR", ["+", nick]);
    return visitor;
  }

  #forget(nick: string): void {
    if (this.#visitors.delete(nick.toLowerCase())) this.#link.send("MONITOR", ["-", nick]);
  }

  #take(line: Line, inLobby: boolean): void {
    const visitor = this.#visitor(line);
    const conversation = inLobby ? visitor.lobby : visitor.private;
    if (conversation.waiting.length >= MAX_WAITING) {
      this.#link.send("NOTICE", [visitor.nick, "Please wait for my answer, then send that again."]);
      return;
    }
    conversation.waiting.push(line);
    if (!conversation.busy) void this.#serve(visitor, conversation, inLobby);
  }

  async #serve(visitor: Visitor, conversation: Conversation, inLobby: boolean): Promise<void> {
    const target = inLobby ? LOBBY : visitor.nick;
    const here = (): boolean => this.#visitors.get(visitor.nick.toLowerCase()) === visitor;
    const say = (line: string): void => {
      if (here()) this.#link.say(target, inLobby ? `${visitor.nick}: ${line}` : line);
    };
    const typing = (state: string): void => {
      if (here()) this.#link.send("TAGMSG", [target], { [TYPING_TAG]: state });
    };
    conversation.busy = true;
    typing("active");
    const stillTyping = setInterval(typing, TYPING_EVERY_MS, "active");
    while (conversation.waiting.length > 0 && here()) {
      const lines = conversation.waiting.splice(0);
      const said = lines.map(({ params: [, text = ""] }) => (inLobby ? text.replace(this.#addressed, "") : text));
      const useModel = !lines.some(({ tags }) => NO_MODEL_TAG in tags);
      try {
        await this.#answerer.answer({ text: said.map(printable).join("\n") || "Hello", useModel, say }, conversation);
      } catch (error) {
        log(`Could not answer: ${explain(error)}`);
        say("Sorry, something went wrong on my side. Please ask again in a minute.");
      }
    }
    clearInterval(stillTyping);
    typing("done");
    conversation.busy = false;
  }
}
