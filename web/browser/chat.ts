import { HELLO_TAG, LINE_BYTES, SOCKET_PATH, SUGGESTION_TAG, TYPING_TAG } from "../../agent/contract/chat.ts";
import { offer, print, setStatus } from "./screen.ts";

/** Cloudflare closes a WebSocket that has been idle for about 100 seconds. */
const PING_EVERY_MS = 30_000;
const RETRY_MS = 3000;
const LINE = /^(?:@(\S+) )?(?::([^!\s]+)\S* )?(\S+)(?:.*? :(.*))?/s;
const AWAY = "The doorman is away. I will keep trying; the contact details are above.";

/** A private conversation with the doorman, in IRC over a WebSocket. */
export class Chat {
  #doorman: string;
  #socket: WebSocket | undefined;
  #ready = false;
  #greeted = false;

  constructor(doorman: string) {
    this.#doorman = doorman;
    setStatus("Connecting…");
    setInterval(() => this.#ready && this.#send("PING keepalive"), PING_EVERY_MS);
    this.#connect();
  }

  /** False if the question could not be sent, so that the visitor keeps what they typed. */
  ask(question: string): boolean {
    const text = question.replace(/\p{Cc}/gu, " ");
    const excess = new TextEncoder().encode(text).length - LINE_BYTES;
    if (excess > 0) setStatus(`That is too long for one message. Please cut about ${excess} characters.`);
    if (excess > 0 || !this.#ready) return false;
    this.#send(`PRIVMSG ${this.#doorman} :${text}`);
    print(text, "visitor");
    return true;
  }

  #send(line: string): void {
    this.#socket?.send(line);
  }

  #connect(): void {
    const socket = new WebSocket(location.origin.replace("http", "ws") + SOCKET_PATH, "text.ircv3.net");
    const nick = `guest-${crypto.randomUUID().slice(0, 8)}`;
    this.#socket = socket;
    socket.onopen = () => {
      for (const line of ["CAP REQ message-tags", `NICK ${nick}`, "USER guest 0 * :Visitor", "CAP END"])
        socket.send(line);
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => {
      this.#ready = false;
      setStatus(AWAY);
      setTimeout(() => this.#connect(), RETRY_MS * (1 + Math.random()));
    };
  }

  #receive(line: string): void {
    const [, rawTags = "", from, command, text = ""] = LINE.exec(line) ?? [];
    const tags = new Map(rawTags.split(";").map((tag) => tag.split("=") as [string, string]));
    if (command === "PING") this.#send(line.replace("PING", "PONG"));
    // Ergo then answers 730 whenever the doorman is here, and 731 whenever it is not.
    if (command === "001") this.#send(`MONITOR + ${this.#doorman}`);
    if (command === "730" || command === "731") {
      this.#ready = command === "730";
      setStatus(this.#ready ? "" : AWAY);
      if (this.#ready && !this.#greeted) this.#send(`@${HELLO_TAG}=1 TAGMSG ${this.#doorman}`);
    }
    if (from !== this.#doorman) return;
    this.#greeted = true;
    if (tags.has(TYPING_TAG)) setStatus(tags.get(TYPING_TAG) === "active" ? "The doorman is looking…" : "");
    else if (tags.has(SUGGESTION_TAG)) offer(text, () => this.ask(text));
    else print(text, "doorman");
  }
}
