/**
 * Ergo gives a message for a nick to whoever holds it at that instant, which no check before sending can foresee. A
 * channel's member is a connection. So all that is private goes to a channel that one connection was ever put in.
 */
import { randomBytes } from "node:crypto";
import type { Line } from "irc-framework";
import type { Link } from "../../runtime/irc.ts";

const RPL_LIST = "322";
const RPL_MONOFFLINE = "731";
const PREFIX = "#private-";
/** Ergo's notices to operators, without their colour codes. NICK and QUIT reach only those who share a channel. */
const NICK_CHANGE = /-NICK- (\S+) changed nickname to (\S+)$/;
const QUIT = /-QUIT- (\S+) exited the network$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are IRC's formatting codes.
const FORMATTING = /\x03\d{0,2}|[\x02\x0f]/g;

type Write = (channel: string) => void;

export function isRoom(target: string): boolean {
  return target.toLowerCase().startsWith(PREFIX);
}

/** The private way to one connection, whatever its nick. Its channel is made when there is something to say. */
export class Room {
  nick: string;
  readonly address: string;
  channel: string | undefined;
  /** From "joined" on, a connection with their nick and cloak is in it. It is theirs if they kept the nick until "open". */
  state: "shut" | "opening" | "joined" | "open" | "gone" = "shut";
  #link: Link;
  #waiting: Write[] = [];

  constructor(link: Link, nick: string, address: string) {
    this.#link = link;
    this.nick = nick;
    this.address = address;
  }

  send(write: Write): void {
    if (this.state === "gone") return;
    if (this.state === "open") write(this.channel as string);
    else this.#waiting.push(write);
    if (this.state === "shut") this.#make();
  }

  /** Ergo makes a channel secret and invite-only from the start, with its maker as the operator. */
  #make(): void {
    [this.channel, this.state] = [PREFIX + randomBytes(6).toString("hex"), "opening"];
    this.#link.send("SAJOIN", [this.channel]);
    this.#link.send("SAJOIN", [this.nick, this.channel]);
    this.#link.send("PING", [`${this.channel}:${this.nick}`]);
  }

  open(channel: string): void {
    [this.channel, this.state] = [channel, "open"];
    for (const write of this.#waiting.splice(0)) write(channel);
  }

  /** What waits is kept for the next channel. */
  shut(): void {
    if (this.state === "open") this.#link.send("PART", [this.channel as string]);
    [this.channel, this.state] = [undefined, "shut"];
  }

  /** Gives up a channel that is not yet open, for a new one. */
  retry(): void {
    if (this.state === "opening" || this.state === "joined") this.#make();
  }
}

/** Follows each connection through its changes of nick, until it ends. */
export class Rooms {
  onGone: (room: Room) => void = () => {};
  #link: Link;
  #byNick = new Map<string, Room>();

  constructor(link: Link) {
    this.#link = link;
  }

  find(nick: string): Room | undefined {
    return this.#byNick.get(nick.toLowerCase());
  }

  /** The room of whoever sent a line. */
  of({ nick, hostname }: Line): Room {
    const known = this.find(nick);
    return known?.address === hostname ? known : this.#list(new Room(this.#link, nick, hostname));
  }

  watch(line: Line): void {
    const { command, nick, ident, hostname, params } = line;
    const [target = "", text = ""] = params;
    const room = this.find(nick);
    const isTheirs = room?.channel === target && room.address === hostname;
    if (command === RPL_MONOFFLINE) for (const name of text.split(",")) this.#end(this.find(name));
    // Only the server's own lines come without a user name.
    else if (command === "NOTICE" && !ident) this.#follow(text.replace(FORMATTING, ""));
    else if (command === "PONG" && isRoom(text)) this.#settle(text);
    else if (command === "JOIN" && isTheirs && room.state === "opening") room.state = "joined";
    else if (command === "PART" && nick === this.#link.nick) {
      for (const other of this.#byNick.values()) if (other.channel === target) other.shut();
    } else if (command === "PART" && isRoom(target)) {
      if (isTheirs && room.state === "open") room.shut();
      else if (isTheirs) room.retry();
      else this.#link.send("PART", [target]);
    }
    // People may still sit in the rooms of an earlier run. Whoever speaks in one is its member.
    else if (command === RPL_LIST && isRoom(text)) this.#link.send("SAJOIN", [text]);
    else if (command === "PRIVMSG" && isRoom(target) && !isTheirs && nick !== this.#link.nick) {
      this.of(line).shut();
      this.of(line).open(target);
    }
  }

  /** Once the doorman's own connection is lost, it cannot know who holds a nick. */
  loseSight(): void {
    for (const room of this.#byNick.values()) this.#end(room);
  }

  #follow(notice: string): void {
    this.#end(this.find(QUIT.exec(notice)?.[1] ?? ""));
    const [, from = "", to] = NICK_CHANGE.exec(notice) ?? [];
    if (!to) return;
    const room = this.find(from);
    if (room) this.#unlist(room);
    this.#end(this.find(to));
    // The old nick's next holder may be the one who was put in.
    if (room) this.#list(Object.assign(room, { nick: to })).retry();
  }

  /** Ergo has done the SAJOIN, and has told of what became of the nick before it. */
  #settle(token: string): void {
    const [channel = "", nick = ""] = token.split(":");
    const room = this.find(nick);
    if (room?.channel === channel && room.state === "joined") {
      room.open(channel);
      return;
    }
    if (room?.channel === channel) this.#end(room);
    this.#link.send("KICK", [channel, nick, "This room was made for somebody else."]);
    this.#link.send("PART", [channel]);
  }

  /** MONITOR tells of a quit before the nick is free again. The notice comes later, but needs no asking. */
  #list(room: Room): Room {
    this.#end(this.find(room.nick));
    this.#byNick.set(room.nick.toLowerCase(), room);
    this.#link.send("MONITOR", ["+", room.nick]);
    return room;
  }

  #unlist({ nick }: Room): void {
    this.#byNick.delete(nick.toLowerCase());
    this.#link.send("MONITOR", ["-", nick]);
  }

  #end(room: Room | undefined): void {
    if (!room) return;
    this.#unlist(room);
    room.shut();
    room.state = "gone";
    this.onGone(room);
  }
}
