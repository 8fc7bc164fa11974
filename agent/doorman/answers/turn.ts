import type { Happening } from "../../contract/records.ts";
import type { Tags } from "../../irc/link.ts";
import type { Memory } from "./memory.ts";

/** One question, and the ways to respond to it. Whoever answers need not know of IRC. */
export interface Turn {
  question: string;
  useModel: boolean;
  inLobby: boolean;
  /** The cloak of the visitor's address. */
  visitor: string;
  /** As their browser gives it. */
  zone: string | undefined;
  /** The ids of their conversations, in private and in the lobby. */
  conversations: string[];
  memory: Memory;
  say(line: string, tags?: Tags): void;
  showWork(status: string): void;
  record(happening: Happening): void;
  /** Nobody is left to read the answer, so it is not worth another model call. */
  isAbandoned(): boolean;
  /** Has the question asked again in the visitor's private conversation. */
  moveToPrivate(): void;
}
