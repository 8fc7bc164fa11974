/** One question, and what is remembered around it. Whoever answers need not know of IRC. */

import type { Submission, View } from "../protocol/form.ts";
import type { Happening } from "../protocol/records.ts";
import type { Tags } from "../runtime/irc.ts";
import { clip } from "../runtime/text.ts";
import type { Form } from "./form/form.ts";
import type { Subject } from "./quotes/quote.ts";
import type { Cited } from "./references.ts";

/** A paragraph, a row or a line of code, with what its references stand for. */
export interface Said {
  text: string;
  tags?: Tags | undefined;
  cited?: Cited[];
  passages?: string[];
}

export interface Turn {
  question: string;
  /** The visitor pasted it as a job advertisement. */
  isJob: boolean;
  /** What the page's form sent, with the line or in its place. */
  submission?: Submission | undefined;
  /** When the line came, by `performance.now()`. It may have waited for an earlier answer. */
  heardAt: number;
  useModel: boolean;
  inBrowser: boolean;
  inLobby: boolean;
  /** The cloak of the visitor's address. */
  visitor: string;
  /** As their browser gives it. */
  zone: string | undefined;
  /** The ids of their conversations, in private and in the lobby. */
  conversations: string[];
  memory: Memory;
  say(line: string | Said): void;
  /** Things that the visitor might say next: buttons in a browser, and one line elsewhere. */
  offer(labels: string[]): void;
  /** Does nothing outside the browser. */
  showForm(view: View | null): void;
  showWork(status: string): void;
  record(happening: Happening): void;
  /** Nobody is left to read the answer, so it is not worth another model call. */
  isAbandoned(): boolean;
  /** Has the question asked again in the visitor's private conversation. */
  moveToPrivate(): void;
}

export interface Exchange {
  question: string;
  answer: string;
  cited: Cited[];
}

/** Every remembered byte is paid for twice with each question. The last exchange stays, whatever its size. */
const REMEMBERED_BYTES = 3500;
const QUESTION_CHARACTERS = 600;
const ANSWER_CHARACTERS = 6000;

/** One conversation. It holds only what was really said, never a draft that was withheld. */
export class Memory {
  exchanges: Exchange[] = [];
  /** What the last answer without a model was about. */
  subject: Subject | undefined;
  /** Why the last answer came without a model. It is not said twice running. */
  excuse: string | undefined;
  /** At most one of each kind. The first is the one in hand. */
  forms: Form[] = [];

  bringForward(form: Form): void {
    this.forms = [form, ...this.forms.filter(({ kind }) => kind !== form.kind)];
    for (const other of this.forms.slice(1)) other.asking = undefined;
  }

  forget(form: Form): void {
    this.forms = this.forms.filter((other) => other !== form);
  }

  remember(question: string, said: Said[]): void {
    const answer = clip(said.map(({ text }) => text).join("\n"), ANSWER_CHARACTERS);
    if (!answer) return;
    const cited = said.flatMap((line) => line.cited ?? []);
    this.exchanges.push({ question: clip(question, QUESTION_CHARACTERS), answer, cited });
    const bytes = (): number =>
      this.exchanges.reduce((sum, { question, answer }) => sum + Buffer.byteLength(question + answer), 0);
    while (this.exchanges.length > 1 && bytes() > REMEMBERED_BYTES) this.exchanges.shift();
  }
}

/** Starts the clock on a tool call or a hand-off. The function that it gives records the outcome. */
export function startAudit(turn: Turn, { name, input }: { name: string; input: unknown }): (outcome: string) => void {
  const started = performance.now();
  return (outcome) => {
    const ms = Math.round(performance.now() - started);
    turn.record({ kind: "tool", tool: name, text: JSON.stringify(input), outcome, ms });
  };
}
