/** Money is whole billionths of a dollar, which is exact for every price per token. */
export type Nanos = number;

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens?: number | undefined;
  cache_read_input_tokens?: number | undefined;
  inference_geo?: string | undefined;
}

export const LIST_PRICES: Record<string, Price> = {
  "claude-haiku-4-5": { input: 1, output: 5 },
  "claude-sonnet-4-6": { input: 3, output: 15 },
};

export function nanos(dollars: number): Nanos {
  return Math.round(dollars * 1e9);
}

export function dollars(amount: Nanos): string {
  return `$${(amount / 1e9).toFixed(amount % 1e7 === 0 || amount >= 1e8 ? 2 : 4)}`;
}

export function costOf(usage: Usage, price: Price): Nanos {
  const written = usage.cache_creation_input_tokens ?? 0;
  const read = usage.cache_read_input_tokens ?? 0;
  const hundredthsOfInput = 100 * usage.input_tokens + 125 * written + 10 * read;
  const listed = hundredthsOfInput * nanos(price.input / 1e6) + 100 * usage.output_tokens * nanos(price.output / 1e6);
  // A workspace can switch US-only inference on, at a tenth more, without the request asking for it.
  return Math.ceil((listed * (usage.inference_geo === "us" ? 11 : 10)) / 1000);
}

/** The most that so many tokens can cost: all written to the cache, and at the price of US-only inference. */
export function worstCase(inputTokens: number, outputTokens: number, price: Price): Nanos {
  const usage = { input_tokens: 0, cache_creation_input_tokens: inputTokens, output_tokens: outputTokens };
  return costOf({ ...usage, inference_geo: "us" }, price);
}
