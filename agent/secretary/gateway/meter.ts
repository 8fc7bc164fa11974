import { createParser } from "eventsource-parser";
import * as z from "zod/mini";
import type { Usage } from "./prices.ts";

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

/** What a complete reply says it used. Undefined for a stream that stopped early, whose cost is unknown. */
export function usageOf(body: string, streamed: boolean): Usage | undefined {
  if (!streamed) return merge([JSON.parse(body).usage ?? {}]);
  const reports: object[] = [];
  let complete = false;
  createParser({
    onEvent({ event, data }) {
      if (event === "message_start") reports.push(JSON.parse(data).message.usage);
      if (event === "message_delta") reports.push(JSON.parse(data).usage);
      if (event === "message_stop") complete = reports.length > 1;
    },
  }).feed(body);
  return complete ? merge(reports) : undefined;
}
