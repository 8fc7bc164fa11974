import * as z from "zod/mini";

const text = z.union([z.string(), z.array(z.strictObject({ type: z.literal("text"), text: z.string() }))]);

const prompt = {
  model: z.string(),
  system: z.optional(text),
  messages: z.array(z.strictObject({ role: z.enum(["user", "assistant"]), content: text })),
};

/**
 * All that the edge may send. It is an allow-list because other fields and block types, and new ones every month,
 * can cost more than a request's size tells.
 */
export const MessageRequest = z.strictObject({
  ...prompt,
  max_tokens: z.int().check(z.positive(), z.maximum(8192)),
  stream: z.optional(z.boolean()),
});

export const CountRequest = z.strictObject(prompt);
