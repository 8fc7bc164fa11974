import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import irc, { type Line } from "irc-framework";
import type WebSocket from "ws";
import { LOBBY, NO_MODEL_TAG, TYPING_TAG } from "../../../agent/protocol/chat.ts";
import { explain } from "../../../agent/runtime/program.ts";

const DEADLINE_MS = 60_000;

/** A short, scripted visit to an IRC server: send a line, wait for the reply. */
export class Session {
  nick = "";
  readonly send: (line: string) => void;
  readonly close: () => void;
  #unread: Line[] = [];
  #arrivals = new EventEmitter();
  #ended: string | undefined;

  constructor(socket: Socket | WebSocket) {
    const end = (reason: unknown): void => {
      this.#ended ??= explain(reason);
      this.#arrivals.emit("news");
    };
    (socket as EventEmitter).on("error", end).on("close", () => end("The server closed the connection."));
    if ("terminate" in socket) {
      const opened = new Promise((resolve) => socket.once("open", resolve));
      socket.on("message", (data) => this.#receive(String(data)));
      this.send = (line) => void opened.then(() => socket.send(line));
      this.close = () => socket.terminate();
    } else {
      createInterface({ input: socket })
        .on("line", (line) => this.#receive(line))
        .on("error", end);
      this.send = (line) => void socket.setNoDelay().write(`${line}\r\n`);
      this.close = () => void socket.destroy();
    }
  }

  /** Reads up to and including the first line that matches, and gives all that it read. */
  async until(wanted: string, matches: (line: Line) => boolean): Promise<Line[]> {
    const signal = AbortSignal.timeout(DEADLINE_MS);
    for (;;) {
      const index = this.#unread.findIndex(matches);
      if (index >= 0) return this.#unread.splice(0, index + 1);
      if (this.#ended || signal.aborted) {
        const last = this.#unread.slice(-3).map(({ command, params }) => ` It said: ${command} ${params.join(" ")}`);
        throw new Error(`IRC gave no ${wanted}. ${this.#ended ?? "It timed out."}${last.join("")}`);
      }
      await once(this.#arrivals, "news", { signal }).catch(() => {});
    }
  }

  /** Sends commands and gives the server's replies. Ergo answers in order, so a PING marks their end. */
  async command(...lines: string[]): Promise<Line[]> {
    for (const line of [...lines, "PING end"]) this.send(line);
    return (await this.until("reply", ({ command }) => command === "PONG")).slice(0, -1);
  }

  async register(nick = `guest-${randomBytes(4).toString("hex")}`): Promise<this> {
    for (const line of ["CAP REQ message-tags", `NICK ${nick}`, "USER guest 0 * :Visitor", "CAP END"]) this.send(line);
    const reply = (await this.until("welcome", ({ command }) => /^(376|422|433)$/.test(command))).at(-1);
    if (reply?.command === "433") throw new Error(`The nick ${nick} is not free.`);
    this.nick = nick;
    return this;
  }

  /** Puts a question to the doorman, in private unless `inLobby`, and gives the lines of its answer. */
  async ask(doorman: string, question: string, { inLobby = false, free = false } = {}): Promise<string[]> {
    const message = inLobby ? `${LOBBY} :${doorman}: ${question}` : `${doorman} :${question}`;
    this.send(`${free ? `@${NO_MODEL_TAG}=1 ` : ""}PRIVMSG ${message}`);
    const absent = ({ command }: Line): boolean => command === "401";
    const done = ({ nick, tags }: Line): boolean => nick === doorman && tags[TYPING_TAG] === "done";
    const lines = await this.until("answer", (line) => absent(line) || done(line));
    if (lines.some(absent)) throw new Error(`${doorman} is not on IRC.`);
    return lines.flatMap(({ nick, command, params }) =>
      nick === doorman && command === "PRIVMSG" ? params.slice(1) : [],
    );
  }

  #receive(text: string): void {
    const line = irc.ircLineParser(text);
    if (line.command === "PING") this.send(`PONG :${line.params[0]}`);
    else this.#unread.push(line);
    this.#arrivals.emit("news");
  }
}

/** Registers as a guest, does the work, and hangs up. */
export async function visit<T>(socket: Socket | WebSocket, work: (session: Session) => Promise<T>): Promise<T> {
  const session = new Session(socket);
  try {
    return await work(await session.register());
  } finally {
    session.close();
  }
}
