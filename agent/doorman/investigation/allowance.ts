import type { Usage } from "@anthropic-ai/sdk/resources/messages";

const MODEL_CALLS = 5;
const TOOL_CALLS = 10;
/** At Sonnet 4.6's prices, with every token written to the cache and none read, these come to $0.141. */
const INPUT_TOKENS = 28_000;
const OUTPUT_TOKENS = 2400;
const OUTPUT_TOKENS_A_CALL = 1000;
const LEAST_OUTPUT_TOKENS = 400;
/** Dense code on the newer tokenizers. Prose has about four. */
const BYTES_A_TOKEN = 2.5;
/** What one round of tools may add to the conversation. */
const ROUND_BYTES = 9000;

/** What is left for one investigation. Each call sends the whole conversation again, and counts it again. */
export class Allowance {
  #modelCalls = MODEL_CALLS;
  #toolCalls = TOOL_CALLS;
  #input = INPUT_TOKENS;
  #output = OUTPUT_TOKENS;
  /** The conversation so far: the tokens that were last reported, and the bytes added since. */
  #counted = 0;
  #added = 0;

  get maxTokens(): number {
    return Math.min(this.#output, OUTPUT_TOKENS_A_CALL);
  }

  get #nextInput(): number {
    return this.#counted + this.#added / BYTES_A_TOKEN;
  }

  get allowsCall(): boolean {
    return this.#modelCalls > 0 && this.#output >= LEAST_OUTPUT_TOKENS && this.#nextInput <= this.#input;
  }

  /** Whether the next call must be the answer, because no further round could follow it. */
  get isLastCall(): boolean {
    const twoCalls = 2 * this.#nextInput + ROUND_BYTES / BYTES_A_TOKEN;
    return (
      this.#modelCalls <= 1 || this.#toolCalls <= 0 || this.#output < 2 * LEAST_OUTPUT_TOKENS || twoCalls > this.#input
    );
  }

  /** `mostBytes` is the most that the tool can give. */
  takeToolCall(mostBytes: number): boolean {
    const fits =
      this.#added + mostBytes <= ROUND_BYTES + mostBytes / 2 &&
      this.#nextInput + mostBytes / BYTES_A_TOKEN <= this.#input;
    return fits && this.#toolCalls-- > 0;
  }

  add(text: string): void {
    this.#added += Buffer.byteLength(text);
  }

  spend({ input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens }: Usage): void {
    const input = input_tokens + (cache_creation_input_tokens ?? 0) + (cache_read_input_tokens ?? 0);
    this.#modelCalls--;
    this.#input -= input;
    this.#output -= output_tokens;
    this.#counted = input + output_tokens;
    this.#added = 0;
  }
}
