import type { Line } from "irc-framework";
import type { Link } from "../../irc/link.ts";
import { Visitor } from "./visitor.ts";

const RPL_MONOFFLINE = "731";
/** Ergo's notice to operators, once its colour codes are gone. A NICK reaches only those who share a channel. */
const NICK_CHANGE = /-NICK- (\S+) changed nickname to (\S+)$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are IRC's formatting codes.
const FORMATTING = /\x03\d{0,2}|[\x02\x0f]/g;
/** A quieter conversation than this makes room for a new one. */
const IDLE_MS = 10 * 60_000;
const RESUMABLE_MS = 2 * 3_600_000;

/** Keeps each conversation with its person: through a change of nick, and never for the nick's next holder. */
export class Visitors {
  #link: Link;
  #limit: number;
  #all = new Set<Visitor>();
  #byNick = new Map<string, Visitor>();
  #byToken = new Map<string, Visitor>();

  constructor(link: Link, limit: number) {
    this.#link = link;
    this.#limit = limit;
    setInterval(() => {
      for (const visitor of this.#all) {
        if (visitor.presence === "away" && Date.now() - visitor.activeAt > RESUMABLE_MS) this.#forget(visitor);
      }
    }, IDLE_MS);
  }

  get all(): Visitor[] {
    return [...this.#all];
  }

  find(nick: string): Visitor | undefined {
    return this.#byNick.get(nick.toLowerCase());
  }

  /** Follows nicks as they are changed and given up. */
  watch({ command, ident, params: [, text = ""] }: Line): void {
    if (command === RPL_MONOFFLINE) for (const nick of text.split(",")) this.#leave(this.find(nick));
    // Only the server's own lines come without a user name.
    const [, from, to] = (command === "NOTICE" && !ident && NICK_CHANGE.exec(text.replace(FORMATTING, ""))) || [];
    const visitor = from && this.find(from);
    if (visitor && to) this.#seat(visitor, to);
  }

  /** The visitor who sent a line. Undefined if there is no room for another. */
  admit({ nick, hostname }: Line): Visitor | undefined {
    const known = this.find(nick);
    if (known?.address === hostname) return known;
    this.#leave(known);
    if (this.#all.size >= this.#limit && !this.#makeRoom()) return undefined;
    const visitor = new Visitor(this.#link, nick, hostname);
    this.#all.add(visitor);
    this.#seat(visitor, nick);
    return visitor;
  }

  /** The visit that the token names, moved to the sender. */
  resume({ nick, hostname }: Line, token: string): Visitor | undefined {
    const visitor = this.#byToken.get(token);
    if (!visitor) return undefined;
    this.#seat(visitor, nick);
    visitor.address = hostname;
    return visitor;
  }

  makeResumable(visitor: Visitor, token: string): void {
    if (visitor.token) return;
    visitor.token = token;
    this.#byToken.set(token, visitor);
  }

  /** Once the doorman's own connection is lost, it cannot know who holds a nick. */
  loseSight(): void {
    for (const visitor of this.#byNick.values()) this.#leave(visitor);
  }

  #seat(visitor: Visitor, nick: string): void {
    this.#unseat(visitor);
    this.#leave(this.find(nick));
    Object.assign(visitor, { nick, presence: "here" });
    this.#byNick.set(nick.toLowerCase(), visitor);
    this.#link.send("MONITOR", ["+", nick]);
  }

  #unseat(visitor: Visitor): void {
    if (this.find(visitor.nick) !== visitor) return;
    this.#byNick.delete(visitor.nick.toLowerCase());
    this.#link.send("MONITOR", ["-", visitor.nick]);
  }

  #leave(visitor: Visitor | undefined): void {
    if (!visitor) return;
    this.#unseat(visitor);
    visitor.presence = "away";
    if (!visitor.token) this.#forget(visitor);
  }

  #forget(visitor: Visitor): void {
    this.#unseat(visitor);
    visitor.presence = "gone";
    this.#all.delete(visitor);
    this.#byToken.delete(visitor.token ?? "");
  }

  #makeRoom(): boolean {
    let quietest: Visitor | undefined;
    for (const visitor of this.#all) {
      const spare = !visitor.busy && (visitor.presence === "away" || Date.now() - visitor.activeAt > IDLE_MS);
      if (spare && (!quietest || visitor.activeAt < quietest.activeAt)) quietest = visitor;
    }
    if (quietest) this.#forget(quietest);
    return quietest !== undefined;
  }
}
