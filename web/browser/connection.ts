import { MULTILINE, SOCKET_PATH } from "../../agent/protocol/chat.ts";
import { type Line, parse } from "./lines.ts";

/** Cloudflare closes a WebSocket that has been idle for about 100 seconds. */
const PING_EVERY_MS = 30_000;
/** Longer than Ergo's flood delay after the longest question. */
const REPLY_DEADLINE_MS = 20_000;
const FIRST_RETRY_MS = 500;
/** Keeps a tab that cannot get in below Ergo's 32 connections in ten minutes. */
const LAST_RETRY_MS = 20_000;

export function randomHex(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}

/** A guest's place on IRC, over a WebSocket that it replaces whenever it closes or falls silent. */
export class Connection {
  nick = "";
  #onLine: (line: Line) => void;
  #onLost: (failures: number) => void;
  #socket: WebSocket | undefined;
  #registered = false;
  #failures = 0;
  /** The deadline for a reply while there is a socket, and the next attempt while there is none. */
  #timer: number | undefined;

  constructor(onLine: (line: Line) => void, onLost: (failures: number) => void) {
    this.#onLine = onLine;
    this.#onLost = onLost;
    setInterval(() => this.ping(), PING_EVERY_MS);
    addEventListener("online", () => this.wake());
    this.#connect();
  }

  send(...lines: string[]): void {
    if (this.#socket?.readyState === WebSocket.OPEN) for (const line of lines) this.#socket.send(line);
  }

  /** Ergo answers in order, so the PONG also shows that all before it has arrived. */
  ping(token = "alive"): void {
    if (!this.#registered) return;
    this.send(`PING ${token}`);
    this.#expectReply();
  }

  /** A phone that has slept may hold a dead socket, or be far into a wait. */
  wake(): void {
    if (this.#socket) this.ping();
    else this.#connect();
  }

  #expectReply(): void {
    this.#timer ??= setTimeout(() => this.#drop(), REPLY_DEADLINE_MS);
  }

  #stopWaiting(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #connect(): void {
    const socket = new WebSocket(location.origin.replace("http", "ws") + SOCKET_PATH, "text.ircv3.net");
    this.#socket = socket;
    // A new one each time: Ergo may not yet know that the last connection is dead.
    this.nick = `guest-${randomHex(3)}`;
    this.#stopWaiting();
    this.#expectReply();
    socket.onopen = () =>
      this.send(`CAP REQ :message-tags batch ${MULTILINE}`, `NICK ${this.nick}`, "USER guest 0 * :Visitor", "CAP END");
    socket.onmessage = ({ data }) => this.#receive(parse(data));
    socket.onclose = () => this.#drop();
  }

  #receive(line: Line): void {
    if (line.command === "001") [this.#registered, this.#failures] = [true, 0];
    if (line.command === "PING") this.send(`PONG :${line.params[0]}`);
    if (this.#registered) this.#stopWaiting();
    this.#onLine(line);
  }

  #drop(): void {
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = undefined;
    this.#registered = false;
    this.#stopWaiting();
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    this.#timer = setTimeout(() => this.#connect(), pause * (1 + Math.random() / 2));
    this.#onLost(this.#failures);
  }
}
