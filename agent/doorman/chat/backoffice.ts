import type { Line } from "irc-framework";
import { commandIn, ownersLine } from "../../protocol/backoffice.ts";
import { BACKOFFICE } from "../../protocol/chat.ts";
import type { Link } from "../../runtime/irc.ts";
import type { Dossier } from "../dossier.ts";
import type { Journal } from "../office/journal.ts";
import type { Office } from "../office/office.ts";
import type { Visitor } from "./visitor.ts";
import type { Visitors } from "./visitors.ts";

/** A visitor is not left talking to an owner who has walked away. */
const ATTENTION_MS = 15 * 60_000;
const RECENT_MS = 10 * 60_000;
const LISTED = 10;
const HELP = `Commands: status, spend, replay [N], pause, resume, ban NICK, unban ADDRESS, take NICK, give NICK. After take, "NICK: words" speaks to them.`;

interface Parts {
  link: Link;
  visitors: Visitors;
  office: Office;
  journal: Journal;
  dossier: () => Dossier;
  account: string;
}

/** The owner's commands to the doorman in #backoffice, and the conversations that the owner has taken over. */
export class Backoffice {
  #parts: Parts;
  #spokeAt = new WeakMap<Visitor, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  hear(line: Line): void {
    const text = ownersLine(line, this.#parts.account);
    if (!text) return;
    const [, nick, words] = /^(\S+)[:,] +(.+)$/s.exec(text) ?? [];
    const reply = nick && words ? this.#speak(nick, words) : this.#obey(commandIn(text));
    if (reply) this.#parts.link.say(BACKOFFICE, reply);
  }

  /** Passes a visitor's line to the owner. False if the doorman should answer it. */
  relay(visitor: Visitor, text: string): boolean {
    const spokeAt = this.#spokeAt.get(visitor);
    if (spokeAt === undefined) return false;
    if (Date.now() - spokeAt > ATTENTION_MS) {
      this.#parts.link.say(BACKOFFICE, this.#give(visitor));
      return false;
    }
    this.#parts.journal.record(visitor.inPrivate.party, { kind: "heard", text });
    this.#parts.link.say(BACKOFFICE, text, {}, `<${visitor.nick}> `);
    return true;
  }

  holds(visitor: Visitor): boolean {
    return this.#spokeAt.has(visitor);
  }

  #obey({ word, argument }: { word: string; argument: string }): string | undefined {
    const { office, visitors } = this.#parts;
    if (word === "help") return HELP;
    if (word === "status") return this.#status();
    if (word === "pause" || word === "resume") {
      office.order({ kind: word });
      return word === "pause"
        ? "Paused. Visitors get only your contact details until you say resume."
        : "I am answering again.";
    }
    if (word === "unban") {
      if (!office.orders.banned.includes(argument))
        return `Banned are: ${office.orders.banned.slice(-LISTED).join(", ") || "none"}.`;
      office.order({ kind: "unban", address: argument });
      return `I will answer ${argument} again.`;
    }
    if (!["ban", "take", "give"].includes(word)) return undefined;
    const visitor = visitors.find(argument);
    const address = visitor?.address ?? /^\w{1,32}\.irc$/.exec(argument)?.[0];
    if (word === "ban" && address) {
      office.order({ kind: "ban", address });
      return `I will not answer ${address} until you say: unban ${address}`;
    }
    if (!visitor) return `I am talking to nobody called "${argument}". Say status to see who is here.`;
    return word === "take" ? this.#take(visitor) : this.#give(visitor);
  }

  #status(): string {
    const { office, visitors, dossier } = this.#parts;
    const recent = visitors.all.filter(
      ({ presence, activeAt }) => presence === "here" && Date.now() - activeAt < RECENT_MS,
    );
    const nicks = recent
      .sort((a, b) => b.activeAt - a.activeAt)
      .slice(0, LISTED)
      .map(({ nick }) => nick);
    const talking = `Visitors in the last ten minutes: ${recent.length}${nicks.length > 0 ? ` (${nicks.join(", ")})` : ""}.`;
    return `I am ${office.orders.paused ? "paused" : "answering"}. ${talking} Repositories: ${dossier().mirrors.length}. Bans: ${office.orders.banned.length}.`;
  }

  #take(visitor: Visitor): string {
    if (!this.holds(visitor)) this.#tell(visitor, `${this.#name} has joined, and answers you in person from here on.`);
    this.#spokeAt.set(visitor, Date.now());
    const asked = visitor.inPrivate.memory.exchanges.map(({ question }) => question).join(" / ");
    return `You have ${visitor.nick}. Write "${visitor.nick}: words", and "give ${visitor.nick}" to hand back.${asked && ` They asked: ${asked}`}`;
  }

  #give(visitor: Visitor): string {
    if (this.#spokeAt.delete(visitor))
      this.#tell(visitor, `${this.#name} has left, so you are talking to the AI doorman again.`);
    return `I have ${visitor.nick} again.`;
  }

  #speak(nick: string, words: string): string | undefined {
    const visitor = this.#parts.visitors.find(nick);
    if (!visitor || !this.holds(visitor)) return `That went to nobody. First say: take NICK`;
    this.#spokeAt.set(visitor, Date.now());
    this.#tell(visitor, `${this.#name}: ${words}`);
    return undefined;
  }

  #tell(visitor: Visitor, text: string): void {
    visitor.say(false, text);
    this.#parts.journal.record(visitor.inPrivate.party, { kind: "said", text });
  }

  get #name(): string {
    return this.#parts.dossier().profile.name;
  }
}
