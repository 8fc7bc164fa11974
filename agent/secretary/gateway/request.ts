import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { THINKING_TOKENS, thinkingFor } from "../../protocol/gateway.ts";

/** Apart from the room for thinking. */
const MAX_OUTPUT_TOKENS = 4096;

/** Five minutes only: an hour's cache costs more to write than is reserved. */
const cache_control = z.optional(z.strictObject({ type: z.literal("ephemeral"), ttl: z.optional(z.literal("5m")) }));
const nothing = z.optional(z.null());
const object = z.record(z.string(), z.unknown());

const Text = z.strictObject({ type: z.literal("text"), text: z.string(), citations: nothing, cache_control });
const text = z.union([z.string(), z.array(Text)]);

const Block = z.discriminatedUnion("type", [
  Text,
  z.strictObject({
    type: z.literal("tool_use"),
    id: z.string(),
    name: z.string(),
    input: object,
    caller: z.optional(z.strictObject({ type: z.literal("direct") })),
    toolset_name: nothing,
    cache_control,
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: text,
    is_error: z.optional(z.boolean()),
    cache_control,
  }),
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal("redacted_thinking"), data: z.string() }),
]);

/** Only tools that the caller runs itself. The API's own are billed by the use. */
const Tool = z.strictObject({
  type: z.optional(z.literal("custom")),
  name: z.string(),
  description: z.optional(z.string()),
  input_schema: object,
  cache_control,
});

const prompt = {
  model: z.string(),
  system: z.optional(text),
  tools: z.optional(z.array(Tool)),
  messages: z.array(
    z.strictObject({ role: z.enum(["user", "assistant"]), content: z.union([z.string(), z.array(Block)]) }),
  ),
  cache_control,
  thinking: z.optional(object),
  output_config: z.optional(object),
};

/** Each model refuses some values of these fields, so only those that we know it to take are let through. */
const suitsModel = (["thinking", "output_config"] as const).map((field) =>
  z.refine<{ model: string; thinking?: unknown; output_config?: unknown }>(
    (request) => !request[field] || isDeepStrictEqual(request[field], thinkingFor(request.model).fields[field]),
    { path: [field] },
  ),
);

/**
 * All that the edge may send. It is an allow-list because other fields and block types, and new ones every month,
 * can cost more than a request's size tells.
 */
export const MessageRequest = z
  .strictObject({
    ...prompt,
    max_tokens: z.int().check(z.positive()),
    stream: z.optional(z.boolean()),
  })
  .check(
    ...suitsModel,
    z.refine(({ model, max_tokens }) => max_tokens <= MAX_OUTPUT_TOKENS + thinkingFor(model).tokens, {
      path: ["max_tokens"],
    }),
  );
export type MessageRequest = z.infer<typeof MessageRequest>;

export const CountRequest = z.strictObject(prompt).check(...suitsModel);

/** Covers the prompt that the API adds unseen, and the markup around each tool, message and block. */
const HIDDEN_TOKENS = { request: 1000, part: 50 };

/** No token is shorter than a byte, except in a thinking block, which is sealed and may stand for a whole reply. */
export function mostInputTokens(request: MessageRequest, bytes: number): number {
  const blocks = request.messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const sealed = blocks.filter(({ type }) => type.endsWith("thinking")).length;
  const parts = blocks.length + (request.tools?.length ?? 0);
  return bytes + HIDDEN_TOKENS.request + parts * HIDDEN_TOKENS.part + sealed * (MAX_OUTPUT_TOKENS + THINKING_TOKENS);
}
