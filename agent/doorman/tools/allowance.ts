import type { Usage } from "@anthropic-ai/sdk/resources/messages";

const MODEL_CALLS = 6;
const TOOL_CALLS = 10;
/** What a token costs, in plain input tokens. Every model has these ratios. */
const WEIGHT = { written: 1.25, read: 0.1, output: 5 };
/** $0.132 at Sonnet 4.6's prices, which leaves room under $0.15 for the first call and the checks. */
const INVESTIGATION_WEIGHT = 44_000;
/** Dense code on the newer tokenizers. Prose has about four. */
const BYTES_A_TOKEN = 2.5;
/** The instructions and the tools. */
const PROMPT_BYTES = 5000;
export const MAX_OUTPUT_BYTES = 5000;
/** What one round of tools may add to the conversation. */
const ROUND_BYTES = 2 * MAX_OUTPUT_BYTES;

/** What is left for one model's part in an answer. Each call sends the whole conversation again. */
export class Allowance {
  #modelCalls = MODEL_CALLS;
  #toolCalls = TOOL_CALLS;
  #left: number;
  #maxTokens: number;
  /** The conversation so far: the tokens that were last reported, those of them in the cache, and the bytes since. */
  #counted = 0;
  #cached = 0;
  #added = PROMPT_BYTES;
  /** Until a call shows otherwise. */
  #cacheWorks = true;

  /** Only an investigation is dear enough to need a limit on its cost. */
  constructor(isInvestigation: boolean, maxTokens: number, opening: string) {
    this.#left = isInvestigation ? INVESTIGATION_WEIGHT : Infinity;
    this.#maxTokens = maxTokens;
    this.add(opening);
  }

  /** The most that a call costs, with so many bytes more. */
  #cost(cached: number, moreBytes: number): number {
    const read = this.#cacheWorks ? cached : 0;
    const written = this.#counted + (this.#added + moreBytes) / BYTES_A_TOKEN - read;
    return read * WEIGHT.read + written * WEIGHT.written + this.#maxTokens * WEIGHT.output;
  }

  get allowsCall(): boolean {
    return this.#modelCalls > 0 && this.#cost(this.#cached, 0) <= this.#left;
  }

  takeToolCall(): boolean {
    const fits = this.#added < ROUND_BYTES && this.#cost(this.#cached, MAX_OUTPUT_BYTES) <= this.#left;
    return fits && this.#toolCalls-- > 0;
  }

  /** True if the next call must be the answer, since only a rewrite could follow it. */
  closeTools(): boolean {
    const all = this.#counted + this.#added / BYTES_A_TOKEN;
    const twoCalls = this.#cost(this.#cached, 0) + this.#cost(all, MAX_OUTPUT_BYTES);
    if (this.#modelCalls <= 2 || twoCalls > this.#left) this.#toolCalls = 0;
    return this.#toolCalls <= 0;
  }

  add(text: string): void {
    this.#added += Buffer.byteLength(text);
  }

  spend({ input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens }: Usage): void {
    const [written, read] = [cache_creation_input_tokens ?? 0, cache_read_input_tokens ?? 0];
    this.#modelCalls--;
    this.#left -= input_tokens + written * WEIGHT.written + read * WEIGHT.read + output_tokens * WEIGHT.output;
    this.#cacheWorks &&= read >= this.#cached / 2 && written + read > 0;
    this.#cached = written + read;
    this.#counted = input_tokens + written + read + output_tokens;
    this.#added = 0;
  }
}
