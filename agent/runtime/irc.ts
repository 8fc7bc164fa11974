import type { Socket } from "node:net";
import irc, { type Client, type Line } from "irc-framework";
import { LINE_BYTES, MULTILINE } from "../protocol/chat.ts";
import { explain, log } from "./program.ts";
import { indentOf, printable, wrap } from "./text.ts";

export interface IrcAccess {
  host: string;
  port: number;
  nick: string;
  password: string;
}

export type Tags = Record<string, string>;

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 10_000;
const JOIN_DEADLINE_MS = 30_000;

/**
 * An agent's place on IRC: logged in, in its channels, and back again whatever happens to the server.
 * irc-framework's own reconnection gives up after three tries, and does not try at all if Ergo starts late.
 */
export class Link {
  readonly nick: string;
  onLine: (line: Line) => void = () => {};
  onLost: () => void = () => {};
  /** After each entry to or exit from a channel. */
  onMoved: () => void = () => {};
  #access: IrcAccess;
  #channels: string[];
  #joined = new Set<string>();
  #client: Client | undefined;
  #socket: Socket | undefined;
  #retryMs = FIRST_RETRY_MS;

  constructor(access: IrcAccess, channels: string[]) {
    this.nick = access.nick;
    this.#access = access;
    this.#channels = channels;
  }

  get present(): boolean {
    return this.#joined.size === this.#channels.length;
  }

  isIn(channel: string): boolean {
    return this.#joined.has(channel);
  }

  connect(): void {
    const { host, port, nick, password } = this.#access;
    const client = new irc.Client();
    const watchdog = setInterval(() => {
      if (this.#joined.size === 0) client.connection.end(undefined, true);
      else if (!this.present) this.send("JOIN", [this.#channels.join(",")]);
    }, JOIN_DEADLINE_MS);
    this.#client = client;
    client.requestCap(MULTILINE);
    // Or a line that follows another would wait 40 ms for the first one's acknowledgement.
    client.on("raw socket connected", (socket: Socket) => (this.#socket = socket.setNoDelay()));
    client.on("registered", () => {
      // The operator class lifts the flood delay, which would hold a bot to two lines a second.
      this.send("OPER", [nick, password]);
      this.send("MODE", [nick, "+B"]);
      this.send("JOIN", [this.#channels.join(",")]);
    });
    client.on("raw", ({ line, from_server }: { line: string; from_server: boolean }) => {
      if (from_server) this.#receive(irc.ircLineParser(line));
    });
    client.on("sasl failed", () => log(`IRC refused the password of ${nick}.`));
    client.on("socket close", (error: unknown) => error && log(`IRC at ${host}:${port}: ${explain(error)}`));
    client.once("close", () => {
      clearInterval(watchdog);
      this.#client = undefined;
      const wasIn = this.#joined.size > 0;
      this.#joined.clear();
      if (wasIn) this.onMoved();
      this.onLost();
      setTimeout(() => this.connect(), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    });
    client.connect({
      host,
      port,
      nick,
      username: nick,
      gecos: "An AI agent",
      account: { account: nick, password },
      sasl_disconnect_on_fail: true,
      auto_reconnect: false,
      version: "",
    });
  }

  /** The only way out to the socket, so no parameter can carry a second command. */
  send(command: string, params: string[], tags: Tags = {}): void {
    const message = new irc.Message(command, ...params.map((param) => indentOf(param) + printable(param)));
    message.tags = tags;
    // The lines of one moment leave in one write. One for each would be a fifth of all the doorman's work.
    const socket = this.#socket;
    socket?.cork();
    process.nextTick(() => socket?.uncork());
    this.#client?.raw(message.to1459());
  }

  /** `prefix` starts each line that the text takes. */
  say(target: string, text: string, tags: Tags = {}, prefix = ""): void {
    const start = prefix + indentOf(text);
    for (const line of wrap(text, LINE_BYTES - Buffer.byteLength(start)))
      this.send("PRIVMSG", [target, start + line], tags);
  }

  notice(target: string, text: string, tags: Tags = {}): void {
    for (const line of wrap(text)) this.send("NOTICE", [target, line], tags);
  }

  #receive(line: Line): void {
    const [channel = "", kicked] = line.params;
    if (line.command === "JOIN" && line.nick === this.nick && this.#channels.includes(channel)) {
      this.#joined.add(channel);
      this.#retryMs = FIRST_RETRY_MS;
      log(`Joined ${channel}.`);
      this.onMoved();
    } else if (line.command === "KICK" && kicked === this.nick) {
      this.#joined.delete(channel);
      this.onMoved();
      this.send("JOIN", [channel]);
    }
    try {
      this.onLine(line);
    } catch (error) {
      log(`Could not handle ${line.command}: ${explain(error)}`);
    }
  }
}

/** Makes one line of a multi-line message, and drops every other batch, such as replayed history. */
export class Batches {
  #open = new Map<string, Line>();

  /** The line to act on, if this one is or completes one. Ergo bounds a batch's size, and sends it in one piece. */
  take(line: Line): Line | undefined {
    const [first = "", second = "", target = ""] = line.params;
    if (line.command === "BATCH") {
      const id = first.slice(1);
      if (second === MULTILINE && !("batch" in line.tags)) this.#open.set(id, { ...line, params: [target] });
      if (first.startsWith("+")) return undefined;
      const whole = this.#open.get(id);
      this.#open.delete(id);
      return whole;
    }
    if (line.tags.batch === undefined) return line;
    const whole = this.#open.get(line.tags.batch);
    if (whole) {
      const before = whole.params[1];
      const joint = `${MULTILINE}-concat` in line.tags ? "" : "\n";
      whole.command = line.command;
      whole.params[1] = before === undefined ? second : before + joint + second;
    }
    return undefined;
  }
}
