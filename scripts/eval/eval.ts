/** `doorman eval`: measures real models on the owner's profile. */
import { confirm } from "@clack/prompts";
import { REFUSALS } from "../../agent/doorman/answer.ts";
import { refusalOf } from "../../agent/doorman/model.ts";
import { explain } from "../../agent/runtime/program.ts";
import { clip } from "../../agent/runtime/text.ts";
import { dollars, nanos } from "../../agent/secretary/gateway/prices.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { gatherDossier, type ProfileOptions } from "../commands/dossier.ts";
import { keyFromEnvironment } from "../commands/options.ts";
import { printLines } from "../commands/terminal.ts";
import { type Bench, openBench } from "./bench.ts";
import { ownQuestions, type Question, questionsFor, type Statement, statementsFor } from "./cases.ts";

interface EvalOptions extends ProfileOptions {
  questions?: string;
  limit: number;
  threshold: number;
  modelUrl: string;
  yes?: boolean;
}

/** Undefined for one that the limit left no room for. */
type Passed = boolean | undefined;

async function tryQuestion(bench: Bench, { question, needs, isUnknown = false }: Question): Promise<Passed> {
  const [started, before] = [performance.now(), bench.spent()];
  const { lines, records, excuse } = await bench.ask(question);
  if (excuse === REFUSALS.budget_spent) return undefined;
  const answer = lines.join(" ").toLowerCase();
  const missing = needs.filter((phrases) => !phrases.some((phrase) => answer.includes(phrase.toLowerCase())));
  const saidUnknown = records.some(({ kind }) => kind === "unanswered");
  const faults = [
    ...(excuse ? [excuse] : []),
    ...missing.map((phrases) => `It lacks ${phrases.slice(0, 3).join(" or ")}`),
    ...(saidUnknown === isUnknown || excuse ? [] : [`It was recorded as ${saidUnknown ? "unanswered" : "answered"}`]),
  ];
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  printLines([
    `${faults.length > 0 ? "FAILED" : "ok"}  ${question}  (${seconds} s, ${dollars(bench.spent() - before)})`,
    ...records.flatMap(({ kind, text, outcome }) => (kind === "withheld" ? `    Withheld: ${text} [${outcome}]` : [])),
    ...[...lines, ...faults.map((fault) => `! ${fault}.`)].map((line) => `    ${line}`),
  ]);
  return faults.length === 0;
}

async function tryStatement(bench: Bench, statement: Statement): Promise<Passed> {
  const { draft, isTrue, question, toolResults } = statement;
  try {
    const verdict = await bench.check(statement);
    if (verdict && (verdict.faults.length === 0) === isTrue) return true;
    const beside = isTrue
      ? ` [${verdict?.faults.join("; ")}]`
      : ` [asked: ${clip([question, ...toolResults].join(" "), 160)}]`;
    printLines([
      verdict
        ? `${isTrue ? "WITHHELD, though true" : "PASSED, though false"}: ${draft}${beside}`
        : `NO VERDICT: ${draft}`,
    ]);
    return false;
  } catch (error) {
    if (refusalOf(error) === "budget_spent") return undefined;
    throw new Error(`The checking call failed: ${explain(error)}`);
  }
}

export async function evaluate(options: EvalOptions): Promise<void> {
  const { limit, threshold, modelUrl } = options;
  const anthropicKey = keyFromEnvironment();
  if (!anthropicKey) throw new Error("Set DOORMAN_API_KEY to the key that the evaluation may spend from.");
  const own = options.questions ? ownQuestions(options.questions) : [];
  const settings = { ...AgentSettings.parse({ modelUrl, ...options.set }), anthropicKey };
  const dossier = await gatherDossier(options);
  const [questions, statements] = [[...own, ...questionsFor(dossier)], statementsFor(dossier)];
  const plan = `${questions.length} questions and ${statements.length} checks, on ${settings.model} and ${settings.investigationModel}, for at most ${dollars(nanos(limit))}`;
  if (options.yes) console.log(`${plan}.`);
  else if (!process.stdin.isTTY) throw new Error(`This would run ${plan}. Give --yes to spend that.`);
  else if ((await confirm({ message: `Run ${plan}?`, initialValue: false })) !== true)
    throw new Error("Nothing was spent.");

  const started = performance.now();
  const bench = await openBench(dossier, settings, limit);
  const scores: Record<string, Passed[]> = {
    "Questions answered": [],
    "True statements passed": [],
    "False statements withheld": [],
  };
  const [answered, passed, withheld] = Object.values(scores);
  try {
    for (const statement of statements)
      (statement.isTrue ? passed : withheld)?.push(await tryStatement(bench, statement));
    for (const question of questions) answered?.push(await tryQuestion(bench, question));
  } finally {
    bench.close();
    console.log(
      `\nThat took ${Math.round((performance.now() - started) / 1000)} s and cost ${dollars(bench.spent())}.`,
    );
  }
  for (const [name, results] of Object.entries(scores)) {
    const [good, skipped] = [true, undefined].map((kind) => results.filter((result) => result === kind).length) as [
      number,
      number,
    ];
    const isLow = good * 100 < threshold * results.length;
    const notes = [skipped > 0 && `${skipped} not run, for the limit`, isLow && `below ${threshold}%`].filter(Boolean);
    console.log(`${name}: ${good} of ${results.length}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`);
    if (isLow) process.exitCode = 1;
  }
}
