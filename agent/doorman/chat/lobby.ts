import type { Line } from "irc-framework";
import { LOBBY } from "../../protocol/chat.ts";
import { mentions } from "../../runtime/text.ts";
import { EMAIL, PHONE } from "../check/exact.ts";
import type { Dossier } from "../dossier.ts";
import { isQuestion, phraseFor } from "../form/reading.ts";

const RPL_CHANNELMODEIS = "324";
const RPL_NAMREPLY = "353";
/** How long an exchange, with the doorman or between people, counts as still going on. */
const EXCHANGE_MS = 120_000;

const ABOUT_THEM = /\b(she|her|he|his|him|the owner|in touch|the project)\b/i;

/** Whether a line belongs in a private message. */
export function isPersonal(text: string): boolean {
  return phraseFor(text) !== undefined || text.search(PHONE) >= 0 || text.search(EMAIL) >= 0;
}

function isAboutOwner(text: string, { profile, mirrors }: Dossier): boolean {
  const names = [...profile.name.split(" "), ...[...profile.projects, ...mirrors].map(({ name }) => name)];
  return ABOUT_THEM.test(text) || phraseFor(text) !== undefined || names.some((name) => mentions(text, name));
}

interface Member {
  /** When they last asked the doorman, and last talked to or were talked to by anyone else. */
  askedAt: number;
  chattedAt: number;
}

/** Knows who is in #lobby and who is talking to whom, and so which lines are meant for the doorman. */
export class Lobby {
  /** With mode +U, visitors do not hear each other, so an answer in the channel would give one away. */
  isQuiet = false;
  #nick: string;
  #members = new Map<string, Member>();
  #lastChat = { at: -Infinity, by: undefined as Member | undefined };
  #address: RegExp;

  constructor(nick: string) {
    this.#nick = nick.toLowerCase();
    const opening = `^(?:(?:hey|hi|hello|ok|so)[,\\s]+)?@?${nick}(?![\\w'’-])[:,!\\s]*`;
    this.#address = new RegExp(`${opening}|,\\s*${nick}(?=[?!.]*$)|\\s*@${nick}(?![\\w-])`, "i");
  }

  /** Keeps the mode and the list of members up to date. */
  watch({ command, nick, params, tags }: Line): void {
    const [first = "", second = "", third = "", names = ""] = params.map((param) => param.toLowerCase());
    const who = nick.toLowerCase();
    if (command === RPL_CHANNELMODEIS && second === LOBBY) this.isQuiet = `${params[2]}`.includes("U");
    const sign = command === "MODE" && first === LOBBY && /([+-])[^+-]*U/.exec(`${params[1]}`)?.[1];
    if (sign) this.isQuiet = sign === "+";
    if (command === "JOIN" && first === LOBBY && who === this.#nick) this.#members.clear();
    if (command === RPL_NAMREPLY && third === LOBBY) {
      for (const name of names.split(" ")) this.#member(name.replace(/^[~&@%+]+|!.*/g, ""));
    }
    if (command === "JOIN" && first === LOBBY) this.#member(who);
    if (command === "KICK" && first === LOBBY) this.#members.delete(second);
    if (command === "QUIT" || (command === "PART" && first === LOBBY) || "bot" in tags) this.#members.delete(who);
    const renamed = command === "NICK" && this.#members.get(who);
    if (renamed && this.#members.delete(who)) this.#members.set(first, renamed);
    this.#members.delete(this.#nick);
  }

  /** What a line asks the doorman, or undefined if it is meant for somebody else. */
  questionIn(nick: string, text: string, dossier: () => Dossier): string | undefined {
    const now = Date.now();
    const speaker = this.#member(nick.toLowerCase());
    if (this.#address.test(text) || this.#isImplied(speaker, text, dossier, now)) {
      Object.assign(speaker, { askedAt: now, chattedAt: -Infinity });
      return text.replace(this.#address, "") || "Hello";
    }
    this.#lastChat = { at: now, by: speaker };
    return undefined;
  }

  #isImplied(speaker: Member, text: string, dossier: () => Dossier, now: number): boolean {
    if (this.#members.size === 1 || this.isQuiet) return true;
    const words = text.toLowerCase().match(/[\w[\]\\`^{|}-]+/g) ?? [];
    const named = words.flatMap((word) => this.#members.get(word) ?? []).filter((member) => member !== speaker);
    if (named.length > 0) for (const member of [speaker, ...named]) member.chattedAt = now;
    const recent = (time: number): boolean => now - time < EXCHANGE_MS;
    if (recent(this.#lastChat.at) && this.#lastChat.by !== speaker) speaker.chattedAt = now;
    if (recent(speaker.chattedAt) || !isQuestion(text)) return false;
    return recent(speaker.askedAt) || isAboutOwner(text, dossier());
  }

  #member(nick: string): Member {
    const member = this.#members.get(nick) ?? { askedAt: -Infinity, chattedAt: -Infinity };
    this.#members.set(nick, member);
    return member;
  }
}
