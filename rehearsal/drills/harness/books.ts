import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { waitFor } from "../../../infra/waiting.ts";
import type { Lab } from "../../lab.ts";
import { repeatTestFacts } from "../../scripted-model.ts";
import { note } from "./drill.ts";
import { query } from "./store.ts";
import { ask, FROM_FACTS, modelAnswers, QUESTION } from "./visitor.ts";

/** Our own account of what visitors did, against which the office's is checked after a fault. */
export class Books {
  #lab: Lab;
  #questions: string[] = [];
  #audited: string[] = [];
  #unledgered = 0;

  private constructor(lab: Lab) {
    this.#lab = lab;
  }

  /** Starts with a ledger entry and an audit row, so that there is something to lose. */
  static async open(lab: Lab): Promise<Books> {
    const books = new Books(lab);
    books.#unledgered = await books.#callsMissing();
    await books.causeAuditRow();
    return books;
  }

  /** A question that can be found again. */
  async ask(): Promise<string> {
    const question = `${QUESTION} ${randomBytes(3).toString("hex")}`;
    const answer = await ask(this.#lab, question);
    this.#questions.push(question);
    return answer;
  }

  async askWithoutModel(): Promise<void> {
    assert.match(await this.ask(), FROM_FACTS);
  }

  /** Has the model use a tool. */
  async causeAuditRow(): Promise<void> {
    const { model } = this.#lab.internet;
    const mark = randomBytes(8).toString("hex");
    model.script = () => ({ tools: [{ name: "decline", input: { mark } }] });
    try {
      assert.match(await this.ask(), /can't do that/);
    } finally {
      model.script = repeatTestFacts;
    }
    this.#audited.push(mark);
  }

  /** Waits for the system to come back by itself, with every question, audit row and model call once on record. */
  async balance(): Promise<void> {
    await modelAnswers(this.#lab);
    await waitFor("the office's records", 180, async () => {
      const rows = await query(this.#lab, "SELECT kind, text FROM records WHERE kind IN ('heard', 'tool')");
      const notOnce = (kind: string, marks: string[]): string[] =>
        marks.filter((mark) => rows.filter((row) => row.kind === kind && `${row.text}`.includes(mark)).length !== 1);
      assert.deepEqual([...notOnce("heard", this.#questions), ...notOnce("tool", this.#audited)], []);
    });
    assert.ok((await this.#callsMissing()) <= this.#unledgered, "The model had a call that is not in the ledger");
    assert.deepEqual(await query(this.#lab, "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
    note(`The model answers again. On record: ${this.#questions.length} questions, the audit row and every model call`);
  }

  async #callsMissing(): Promise<number> {
    return this.#lab.internet.model.calls.length - (await query(this.#lab, "SELECT id FROM calls")).length;
  }
}
