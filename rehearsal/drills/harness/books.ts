import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { BUTTONS } from "../../../agent/protocol/chat.ts";
import { waitFor } from "../../../agent/runtime/time.ts";
import { type Session, visit } from "../../../infra/services/ergo/session.ts";
import type { Lab } from "../../machines/lab.ts";
import { repeatTestFacts } from "../../support/scripted-model.ts";
import { query } from "../check/probes.ts";
import { type Afterwards, note } from "./drill.ts";
import { arrive, ask, dial, FROM_FACTS, modelAnswers, QUESTION } from "./visitor.ts";

interface Caller {
  /** They choose, and are told to try again. */
  isPutOff(): Promise<void>;
  /** They choose or try again, and are told that the time is held. */
  isHeld(): Promise<void>;
}

/** The details go without the model, because the scripted one cannot read. */
async function fillInCall(visitor: Session, email: string): Promise<void> {
  for (const words of [BUTTONS.call, "1"]) await visitor.ask("doorman", words);
  assert.match((await visitor.ask("doorman", `Grace Hopper, ${email}`, { free: true })).join(), /not sent yet/);
}

/** Our own account of what visitors did, against which the office's is checked after a fault. */
export class Books {
  #lab: Lab;
  #questions: string[] = [];
  #audited: string[] = [];
  #bookings: string[] = [];
  #unledgered = 0;

  private constructor(lab: Lab) {
    this.#lab = lab;
  }

  /** Starts with a booking, a ledger entry and an audit row, so that there is something to lose. */
  static async open(lab: Lab, afterwards: Afterwards): Promise<Books> {
    const books = new Books(lab);
    books.#unledgered = await books.#callsMissing();
    await (await books.offerCall(afterwards)).isHeld();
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

  /** A visitor who has been offered times for a call, and has yet to confirm. */
  async offerCall(afterwards: Afterwards): Promise<Caller> {
    const visitor = await arrive(this.#lab, afterwards);
    const say = async (text: string): Promise<string> => (await visitor.ask("doorman", text)).join("\n");
    const email = `grace.${randomBytes(4).toString("hex")}@example.org`;
    this.#bookings.push(email);
    await fillInCall(visitor, email);
    return {
      isPutOff: async () => assert.match(await say("yes"), /Say "yes" to try again/),
      isHeld: async () => assert.match(await say("yes"), /^I have asked Ada/),
    };
  }

  /** Has the model use a tool. */
  async causeAuditRow(): Promise<void> {
    const { model } = this.#lab.internet;
    const mark = randomBytes(8).toString("hex");
    model.script = (request) =>
      request.messages.length > 1 ? repeatTestFacts(request) : { tools: [{ name: "facts", input: { mark } }] };
    try {
      assert.match(await this.ask(), /\d+ tests/);
    } finally {
      model.script = repeatTestFacts;
    }
    this.#audited.push(mark);
  }

  /** Waits for the system to come back by itself, with every booking, question, audit row and model call once on record. */
  async balance(): Promise<void> {
    await modelAnswers(this.#lab);
    await waitFor("the office's records", 180, async () => {
      const rows = await query(this.#lab, "SELECT kind, text FROM records WHERE kind IN ('heard', 'tool')");
      const notOnce = (kind: string, marks: string[]): string[] =>
        marks.filter((mark) => rows.filter((row) => row.kind === kind && `${row.text}`.includes(mark)).length !== 1);
      assert.deepEqual([...notOnce("heard", this.#questions), ...notOnce("tool", this.#audited)], []);
    });
    const booked = (await query(this.#lab, "SELECT email FROM requests ORDER BY id")).map(({ email }) => `${email}`);
    assert.deepEqual(
      booked.filter((email) => this.#bookings.includes(email)),
      this.#bookings,
    );
    assert.ok((await this.#callsMissing()) <= this.#unledgered, "The model had a call that is not in the ledger");
    assert.deepEqual(await query(this.#lab, "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
    note(
      `The model answers again. Nothing is lost of: bookings ${this.#bookings.length}, questions ${this.#questions.length}, audit rows ${this.#audited.length}, and the ledger`,
    );
  }

  async #callsMissing(): Promise<number> {
    return this.#lab.internet.model.calls.length - (await query(this.#lab, "SELECT id FROM calls")).length;
  }
}

export async function bookCall(lab: Lab): Promise<void> {
  await visit(dial(lab), async (visitor) => {
    await fillInCall(visitor, "grace@example.org");
    assert.match((await visitor.ask("doorman", "yes")).join("\n"), /^I have asked Ada/);
  });
}
