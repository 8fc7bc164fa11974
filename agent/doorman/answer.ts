/** A question's whole way: a draft, code's check, the checking call, and what is said when any of them fails. */
import type { ContentBlockParam, MessageParam, ToolUseBlock } from "@anthropic-ai/sdk/resources/messages";
import { BUTTONS, JOB_CHARACTERS, QUESTION_CHARACTERS, ROW_TAG } from "../protocol/chat.ts";
import type { Refusal } from "../protocol/gateway.ts";
import { explain } from "../runtime/program.ts";
import { plain, printable } from "../runtime/text.ts";
import { lineOfRow, linesOfFit, linesOfProse } from "./check/draft.ts";
import { type Checked, checkExactly, EMAIL, type Evidence, resolveReferences } from "./check/exact.ts";
import { askForVerdict, type Verdict } from "./check/verdict.ts";
import { contactStatement, type Dossier } from "./dossier.ts";
import type { Desk } from "./form/desk.ts";
import { readToolCall } from "./form/reading.ts";
import { clockForModel, formsForModel } from "./form/wording.ts";
import { type Caller, type Model, refusalOf } from "./model.ts";
import type { Office } from "./office/office.ts";
import { DROP_FORM, FILL_FORM, INVESTIGATE, JOB_FIT, NUDGES, tagged } from "./prompts.ts";
import { matchJob, quote, suggestionsOf } from "./quotes/quote.ts";
import { Places, referenceTo } from "./references.ts";
import { Allowance } from "./tools/allowance.ts";
import { type Reading, textArgument } from "./tools/tool.ts";
import { useTool } from "./tools/tools.ts";
import { type Exchange, type Said, startAudit, type Turn } from "./turn.ts";

interface Parts {
  model: Model;
  office: Pick<Office, "orders" | "isReachable" | "claim">;
  desk: Desk;
  alert: (text: string) => void;
  dossier: () => Dossier;
}

/** One answer in the making. */
interface Work extends Reading, Caller {
  exchanges: Exchange[];
  /** The passages that withheld drafts cited. They are the owner's own words on the subject, in any language. */
  passages: Set<string>;
  /** A model has read the line, so code must not read it another way. */
  wasRead?: boolean;
  /** The time where the visitor is. */
  clock?: string;
}

/** What a model came to. Its lines have a clean verdict. */
interface Answer {
  lines: Said[];
  answered: boolean;
  /** What it asked of the form. */
  onForm?: ((turn: Turn) => Promise<void>) | undefined;
}

/** Why there is no answer from a model, in words for the visitor. */
class Excuse extends Error {}

const MAX_LINES = 40;
const MAX_TOKENS = { reply: 1000, fit: 4000 };
/** A longer question may be an advertisement, and its reply a table. */
const SHORT_QUESTION = 300;
const POINTERS = 3;
/** Code can go on with a form by itself, so a model gets less time while a visitor waits for one. */
const FORM_PATIENCE_MS = 4500;

const NOT_ANSWERING = "The AI model is not answering";
export const REFUSALS: Partial<Record<Refusal | "visitor_limit" | "site_limit", string>> = {
  api_down: NOT_ANSWERING,
  no_key: "No AI model is set up here",
  budget_spent: "The budget for the AI model is spent for now",
  visitor_budget_spent: "You have had your share of today's budget for the AI model",
  visitor_limit: "I have read as much code for you as I may in one hour",
  site_limit: "I have read as much code as I may for now",
};

function evidenceOf({ dossier, places, results, exchanges, turn }: Work): Evidence {
  return {
    dossier,
    places: places.all,
    shown: [...results, ...exchanges.map(({ answer }) => answer)].join("\n"),
    asked: [turn.question, ...exchanges.map(({ question }) => question)].join("\n"),
  };
}

export class Answerer {
  #parts: Parts;
  /** The answers to the suggested questions. A new day brings a new dossier. */
  #prepared = new WeakMap<Dossier, Map<string, Promise<Answer> | undefined>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async answer(turn: Turn): Promise<void> {
    const { office, desk, model } = this.#parts;
    const dossier = this.#parts.dossier();
    if (office.orders.paused) {
      turn.say(`${dossier.profile.name} has paused me for now.`);
      return turn.say(contactStatement(dossier.profile));
    }
    if (await desk.hear(turn)) return;
    if (turn.question === BUTTONS.job)
      return turn.say(
        `Paste the advertisement, and I will hold each requirement against ${dossier.profile.name}'s code and CV. It may have ${JOB_CHARACTERS.toLocaleString("en-US")} characters on the site, and ${QUESTION_CHARACTERS.toLocaleString("en-US")} over IRC.`,
      );

    const { exchanges } = turn.memory;
    const places = new Places(dossier.mirrors, [...dossier.places, ...exchanges.flatMap(({ cited }) => cited)]);
    const { visitor } = turn;
    const work: Work = {
      turn,
      dossier,
      visitor,
      exchanges,
      places,
      results: [],
      passages: new Set(),
      deadline: model.deadline(),
    };
    const known = places.all.length;
    try {
      const { lines, answered, onForm } = await this.#withModel(work);
      turn.memory.excuse = undefined;
      this.#say(turn, lines, answered || onForm !== undefined);
      await onForm?.(turn);
    } catch (error) {
      const refusal = error instanceof Excuse ? error.message : REFUSALS[refusalOf(error) as Refusal];
      if (!refusal) this.#parts.alert(`The model failed: ${explain(error)}`);
      if (turn.isAbandoned() || (!turn.isJob && !work.wasRead && (await desk.hearPlainly(turn)))) return;
      await this.#withoutModel(work, refusal ?? NOT_ANSWERING, places.all.slice(known).map(referenceTo));
    }
  }

  #say(turn: Turn, lines: Said[], answered: boolean, buttons: string[] = []): void {
    for (const line of lines) turn.say(line);
    turn.memory.remember(turn.question, lines);
    for (const { text, tags } of lines) if (tags?.[ROW_TAG] === "none") turn.record({ kind: "gap", text });
    if (!answered && !turn.isJob) turn.record({ kind: "unanswered", text: turn.question });
    turn.offer([...new Set(answered ? buttons : [...buttons, BUTTONS.message])]);
  }

  async #withModel(work: Work): Promise<Answer> {
    const { turn, dossier } = work;
    if (!turn.useModel) throw new Excuse("You asked me not to use the AI model");
    const prepared = this.#prepared.get(dossier) ?? new Map(suggestionsOf(dossier).map((asked) => [asked, undefined]));
    this.#prepared.set(dossier, prepared);
    // Another visitor's failure, such as a spent share, is not this one's.
    const underWay = prepared.get(turn.question);
    const ready = underWay && (await underWay.catch(() => {}));
    if (ready) return ready;
    const draft = async (work: Work, ...context: string[]): Promise<Answer> => {
      if (!(await this.#parts.office.isReachable())) throw new Excuse(NOT_ANSWERING);
      if (turn.isJob) turn.showWork("Holding each requirement against the code and the CV");
      const opening = turn.isJob
        ? `${tagged("advertisement", turn.question)}\n${NUDGES.advertisement}`
        : [...context, tagged("question", turn.question)].join("\n");
      return this.#converse("answer", work, opening);
    };
    const { forms } = turn.memory;
    const zone = forms[0]?.values.zone || (turn.zone ?? dossier.profile.timeZone ?? "UTC");
    if (!prepared.has(turn.question)) {
      work.clock = clockForModel(zone);
      return draft(work, work.clock, tagged("form", formsForModel(forms)));
    }
    // Others will get this answer, so nothing of this visitor's conversation may go into it.
    const answer = draft({ ...work, exchanges: [], places: new Places(dossier.mirrors, dossier.places) });
    prepared.set(turn.question, answer);
    return answer;
  }

  /** Only ever appends to the messages, as the newer models demand. */
  async #converse(job: "answer" | "investigate", work: Work, opening: string): Promise<Answer> {
    const { turn, dossier, exchanges } = work;
    const messages: MessageParam[] = exchanges.flatMap(({ question, answer }): MessageParam[] => [
      { role: "user", content: tagged("question", question) },
      { role: "assistant", content: answer },
    ]);
    messages.push({ role: "user", content: opening });
    const mayBeFit = job === "answer" && (turn.isJob || turn.question.length > SHORT_QUESTION);
    const maxTokens = mayBeFit ? MAX_TOKENS.fit : MAX_TOKENS.reply;
    const allowance = new Allowance(job === "investigate", maxTokens, dossier.text + JSON.stringify(messages));

    for (let rewritten = false; allowance.allowsCall && !turn.isAbandoned(); ) {
      const isHurried = !work.wasRead && !mayBeFit && this.#parts.desk.isAwaited(turn);
      const deadline = isHurried ? Math.min(work.deadline, performance.now() + FORM_PATIENCE_MS) : work.deadline;
      const reply = await this.#parts.model.call(job, { ...work, deadline }, messages, maxTokens);
      const { content, stop_reason, usage } = reply;
      work.wasRead = true;
      allowance.spend(usage);
      if (stop_reason === "refusal") throw new Excuse("The AI model declined to answer that");
      if (stop_reason !== "end_turn" && stop_reason !== "tool_use")
        throw new Excuse("The AI model's reply was cut off");
      const calls = content.filter((block) => block.type === "tool_use");
      const called = (...tools: { name: string }[]): ToolUseBlock | undefined =>
        calls.find((call) => job === "answer" && tools.some(({ name }) => name === call.name));
      const [fit, form, handOver] = [called(JOB_FIT), called(FILL_FORM, DROP_FORM), called(INVESTIGATE)];
      const asked = form && !turn.isJob ? this.#askOfForm(form, turn) : undefined;
      const onForm = typeof asked === "string" ? undefined : asked;
      if (handOver && !fit && !turn.isJob) {
        // What they said of the form holds, whatever becomes of the investigation.
        const answer = await this.#investigate(handOver, work).catch(async (error) => {
          await onForm?.(turn);
          throw error;
        });
        return { ...answer, onForm };
      }

      const next: ContentBlockParam[] = [];
      if (typeof asked === "string") {
        for (const { id } of calls) next.push({ type: "tool_result", tool_use_id: id, content: asked, is_error: true });
      } else if (fit || onForm || calls.length === 0) {
        const prose = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
        const draft = fit ? linesOfFit(fit.input) : linesOfProse(prose);
        const formAlone = onForm && !fit ? { lines: [], faults: [], answered: true } : undefined;
        const checked = formAlone && draft.length === 0 ? Promise.resolve(formAlone) : this.#check(draft, work);
        const { lines, faults, answered } = await checked.catch((error) => formAlone ?? Promise.reject(error));
        if (faults.length === 0) return { lines, answered, onForm };
        if (formAlone) return { ...formAlone, onForm };
        if (rewritten || content.length === 0) throw new Excuse("I could not verify the AI model's answer");
        rewritten = true;
        for (const { id } of calls) next.push({ type: "tool_result", tool_use_id: id, content: "Not used." });
        next.push({ type: "text", text: NUDGES.rewrite(faults) });
      } else {
        for (const call of calls) {
          const mayRun = (job === "investigate" || call.name === "facts") && allowance.takeToolCall();
          const result = await useTool(call, work, mayRun);
          allowance.add(result.content);
          next.push({ type: "tool_result", tool_use_id: call.id, ...result });
        }
        if (allowance.closeTools()) next.push({ type: "text", text: NUDGES.answerNow });
      }
      messages.push({ role: "assistant", content }, { role: "user", content: next });
    }
    throw new Excuse("I could not get to a full answer within my limits");
  }

  /** What a call of a form's tool is to do, or what is wrong with it. */
  #askOfForm({ name, input }: ToolUseBlock, { question }: Turn): Answer["onForm"] | string {
    const { desk } = this.#parts;
    if (name === DROP_FORM.name) return (turn) => desk.drop(textArgument(input, "kind"), turn);
    const change = readToolCall(input, question);
    return typeof change === "string" ? change : (turn) => desk.change(change, turn);
  }

  async #investigate(call: ToolUseBlock, work: Work): Promise<Answer> {
    const { turn } = work;
    const finishAudit = startAudit(turn, call);
    const question = textArgument(call.input, "question") ?? turn.question;
    // Most investigations start with this search, and it costs a whole call to have the model ask for it.
    const found = await useTool({ name: "search", input: { query: question } }, work, true);
    try {
      const verdict = await this.#parts.office.claim(turn.visitor);
      if (verdict !== "granted") throw new Excuse(REFUSALS[verdict]);
      const opening = `${tagged("tool_results", found.content)}\n${tagged("question", turn.question)}\nTo find out: ${question}`;
      const answer = await this.#converse("investigate", work, opening);
      finishAudit("answered");
      return answer;
    } catch (error) {
      finishAudit(`stopped: ${explain(error)}`);
      throw error;
    }
  }

  /** The only way from a model to a visitor. Without a clean verdict it gives faults, or throws. */
  async #check(draft: Said[], work: Work): Promise<Verdict & { lines: Said[] }> {
    const { turn, exchanges, results } = work;
    const evidence = evidenceOf(work);
    const lines: Checked[] = draft.map((line) => checkExactly(line, evidence));
    const text = lines.map((line) => line.text).join("\n");
    const faults = lines.flatMap((line) => line.faults);
    if (lines.length === 0 || lines.length > MAX_LINES)
      faults.push(`a reply has from 1 to ${MAX_LINES} well-formed lines or rows`);
    const withhold = (reason: string): void => {
      turn.record({ kind: "withheld", text, outcome: reason });
      for (const reference of lines.flatMap((line) => line.passages ?? [])) work.passages.add(reference);
    };
    let verdict: Verdict | undefined = { faults, answered: false };
    if (faults.length === 0) {
      if (results.length > 0 || turn.inBrowser) turn.showWork("Checking the answer");
      const asked = {
        exchanges,
        toolResults: [work.clock ?? [], results].flat(),
        question: turn.question,
        draft: text,
      };
      verdict = await askForVerdict(this.#parts.model, work, asked).catch((error) => {
        withhold("the checking call failed");
        throw error;
      });
    }
    if (!verdict || verdict.faults.length > 0) withhold(verdict?.faults.join("; ") ?? "the check gave no verdict");
    if (!verdict) throw new Excuse("I could not have the AI model's answer checked");
    const repairs = lines.flatMap((line) => line.repairs);
    if (verdict.faults.length === 0 && repairs.length > 0)
      turn.record({ kind: "repaired", text, outcome: repairs.join(", ") });
    return { ...verdict, lines };
  }

  /** Serves the keyless demo, a spent budget, an outage and a failed check alike. `read` are the lines that tools showed. */
  async #withoutModel(work: Work, excuse: string, read: string[]): Promise<void> {
    const { turn, dossier, places } = work;
    const { memory, question } = turn;
    const say = (lines: Said[], answered: boolean, buttons?: string[]): void =>
      this.#say(
        turn,
        lines.map((line) => resolveReferences(line, evidenceOf(work))),
        answered,
        buttons,
      );
    if (turn.isJob) {
      turn.say(`${excuse}, so I can only look for the technologies that the advertisement names.`);
      const rows = matchJob(question, dossier).map(lineOfRow);
      return say(rows.length > 0 ? rows : [{ text: "It names none that I know." }], rows.length > 0);
    }
    const [form] = memory.forms;
    const hasAddress = question.search(EMAIL) >= 0;
    const { lines, answered, buttons, subject } = await quote(question, dossier, places, memory.subject);
    // What cannot be placed while there is a form is probably about that.
    if (hasAddress || (form && !work.wasRead && buttons.includes(BUTTONS.call))) {
      turn.say(`${excuse}, so I cannot tell what you would like. Nothing of that line is passed on.`);
      if (!form) turn.record({ kind: "unanswered", text: question });
      return form ? this.#parts.desk.remind(form, turn) : turn.offer([BUTTONS.call, BUTTONS.message]);
    }
    if (memory.excuse !== excuse) turn.say(`${excuse}, so I am answering from the profile and computed facts.`);
    memory.excuse = excuse;
    memory.subject = subject;
    const own = dossier.profile.passages.filter(({ reference }) => !answered && work.passages.has(reference));
    // Later lines were chosen with more knowledge, but within one search the first are the best.
    const closest = [...new Set([...read.slice(-1), ...read])]
      .slice(0, POINTERS)
      .filter((reference) => !lines.join().includes(reference));
    const found = [
      ...own
        .slice(0, POINTERS)
        .map(({ text, reference }) => `From the profile: ${plain(printable(text))} (${reference})`),
      ...(closest.length > 0 ? [`The closest lines that I found are ${closest.join(", ")}.`] : []),
    ];
    const said = answered || found.length === 0 ? [...lines, ...found] : found;
    say(
      said.map((text) => ({ text })),
      answered,
      found.length > 0 ? [] : buttons,
    );
  }
}
