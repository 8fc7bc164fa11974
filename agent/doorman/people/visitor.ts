import { CHANNEL_CONTEXT_TAG, LOBBY, STATUS_TAG, TYPING_TAG } from "../../contract/chat.ts";
import type { Link, Tags } from "../../irc/link.ts";
import { Conversation } from "./conversation.ts";

const MAX_UNSENT_LINES = 40;

/** One person, for as long as they hold their nick, or can show the token of their visit. */
export class Visitor {
  nick: string;
  /** The cloak of their address, by which the secretary shares out the budget and the actions. */
  address: string;
  presence: "here" | "away" | "gone" = "here";
  token: string | undefined;
  zone: string | undefined;
  greeted = false;
  activeAt = 0;
  /** Kept apart, so that nothing said in private can surface in the lobby. */
  readonly inPrivate: Conversation = new Conversation(this, false);
  readonly inLobby: Conversation = new Conversation(this, true);
  #link: Link;
  #unsent: [string, Tags][] = [];

  constructor(link: Link, nick: string, address: string) {
    this.#link = link;
    this.nick = nick;
    this.address = address;
  }

  get busy(): boolean {
    return this.inPrivate.busy || this.inLobby.busy;
  }

  say(inLobby: boolean, line: string, tags: Tags = {}): void {
    if (this.presence === "here") {
      this.#link.say(inLobby ? LOBBY : this.nick, line, tags, inLobby ? `${this.nick}: ` : "");
    } else if (!inLobby && this.#unsent.length < MAX_UNSENT_LINES) {
      this.#unsent.push([line, tags]);
    }
  }

  /** For them alone, wherever they asked. */
  notice(inLobby: boolean, line: string, tags: Tags = {}): void {
    if (this.presence !== "here") return;
    this.#link.notice(this.nick, line, inLobby ? { ...tags, [CHANNEL_CONTEXT_TAG]: LOBBY } : tags);
  }

  showWork(inLobby: boolean, status: string): void {
    this.notice(inLobby, status, { [STATUS_TAG]: "1" });
  }

  showTyping(inLobby: boolean, state: "active" | "done"): void {
    if (this.presence === "here") this.#link.send("TAGMSG", [inLobby ? LOBBY : this.nick], { [TYPING_TAG]: state });
  }

  /** Delivers what was said while their socket was down. */
  catchUp(): void {
    for (const [line, tags] of this.#unsent.splice(0)) this.say(false, line, tags);
    this.showTyping(false, this.inPrivate.busy ? "active" : "done");
  }
}
