import { createParser } from "eventsource-parser";
import * as z from "zod/mini";
import { undated } from "../../protocol/gateway.ts";
import type { MessageRequest } from "./request.ts";

/** Money is whole billionths of a dollar, which is exact for every price per token. */
export type Nanos = number;

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  /** How many times dearer every token is, in and out, once the prompt is long. */
  longFactor?: number | undefined;
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens?: number | undefined;
  cache_read_input_tokens?: number | undefined;
  inference_geo?: string | undefined;
}

const LONG_PROMPT_TOKENS = 100_000;

export const LIST_PRICES: Record<string, Price> = {
  "claude-haiku-4-5": { input: 1, output: 5 },
  "claude-haiku-5-5": { input: 0.1, output: 0.5, longFactor: 5 },
  "claude-sonnet-4-6": { input: 3, output: 15 },
  "claude-sonnet-5-5": { input: 2, output: 10 },
  "claude-sonnet-5-6": { input: 2, output: 10 },
};

/** The owner's prices win. A model's dearer tier stays on top of them, or a long prompt could pass a cap. */
export function pricesWith(own: Record<string, Price>): Record<string, Price> {
  const merged = Object.entries(own).map(([model, price]) => [model, { ...LIST_PRICES[undated(model)], ...price }]);
  return { ...LIST_PRICES, ...Object.fromEntries(merged) };
}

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
  const factor = usage.input_tokens + written + read > LONG_PROMPT_TOKENS ? (price.longFactor ?? 1) : 1;
  // A workspace can switch US-only inference on, at a tenth more, without the request asking for it.
  return Math.ceil((listed * factor * (usage.inference_geo === "us" ? 11 : 10)) / 1000);
}

/** The most that so many tokens can cost: all written to the cache, and at the price of US-only inference. */
export function worstCase(inputTokens: number, outputTokens: number, price: Price): Nanos {
  const usage = { input_tokens: 0, cache_creation_input_tokens: inputTokens, output_tokens: outputTokens };
  return costOf({ ...usage, inference_geo: "us" }, price);
}

const tokens = z.int().check(z.nonnegative());
const Reported = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_creation_input_tokens: z.optional(tokens),
  cache_read_input_tokens: z.optional(tokens),
  inference_geo: z.optional(z.string()),
});

/** Later reports are cumulative and may leave fields null, so they overwrite and never add. */
function merge(reports: object[]): Usage | undefined {
  const known = reports.flatMap((report) => Object.entries(report)).filter(([, value]) => value !== null);
  return Reported.safeParse(Object.fromEntries(known)).data;
}

/** What a reply says it used, if it does. A stream that stopped early is taken to have written all that it could. */
export function usageOf(
  body: string,
  { stream, max_tokens }: MessageRequest,
): { usage: Usage | undefined; isWhole: boolean } {
  if (!stream) return { usage: merge([JSON.parse(body).usage ?? {}]), isWhole: true };
  const reports: object[] = [];
  let isWhole = false;
  createParser({
    onEvent({ event, data }) {
      if (event === "message_start") reports.push(JSON.parse(data).message.usage);
      if (event === "message_delta") reports.push(JSON.parse(data).usage);
      if (event === "message_stop") isWhole = reports.length > 1;
    },
  }).feed(body);
  return { usage: merge(isWhole ? reports : [...reports, { output_tokens: max_tokens }]), isWhole };
}
