/** What the Messages API accepts, and how it counts a request. */
import { createHash } from "node:crypto";
import { z } from "zod";

/** Dollars per million tokens, and the shortest prefix that is cached. */
export const MODELS: Record<string, { input: number; output: number; cacheFrom: number; thinks?: boolean }> = {
  "claude-haiku-4-5": { input: 1, output: 5, cacheFrom: 4096 },
  "claude-sonnet-4-6": { input: 3, output: 15, cacheFrom: 1024 },
  "claude-haiku-5-5": { input: 0.1, output: 0.5, cacheFrom: 512 },
  "claude-sonnet-5-6": { input: 2, output: 10, cacheFrom: 512, thinks: true },
};

const BYTES_A_TOKEN = 3.5;
const TOOL_PROMPT_TOKENS = 500;
const CACHE_MS = 300_000;

const cache_control = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() }).optional();
const words = z
  .string()
  .regex(/\S/, "text must not be blank")
  .refine((text) => text.isWellFormed(), "lone surrogate");
const Text = z.strictObject({ type: z.literal("text"), text: words, citations: z.null().optional(), cache_control });
const Block = z.discriminatedUnion("type", [
  Text,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: z.string(),
    name: z.string(),
    input: z.looseObject({}),
    caller: z.object().optional(),
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: words,
    is_error: z.boolean().optional(),
  }),
]);
/** The newer models refuse other keywords. */
const Schema: z.ZodType = z.strictObject({
  type: z.enum(["object", "array", "string", "integer", "boolean"]),
  description: z.string().optional(),
  enum: z.array(z.unknown()).optional(),
  required: z.array(z.string()).optional(),
  properties: z.lazy(() => z.record(z.string(), Schema)).optional(),
  items: z.lazy(() => Schema).optional(),
});
/** Strict, so `temperature` and a forced `tool_choice`, which some model or version refuses, are refused here. */
const Request = z.strictObject({
  model: z.string(),
  system: z.union([words, z.array(Text).min(1)]).optional(),
  tools: z
    .array(z.strictObject({ name: z.string().regex(/^[\w-]{1,64}$/), description: z.string(), input_schema: Schema }))
    .optional(),
  messages: z.array(
    z.strictObject({ role: z.enum(["user", "assistant"]), content: z.union([words, z.array(Block).min(1)]) }),
  ),
  max_tokens: z.int().positive().optional(),
  stream: z.boolean().optional(),
  cache_control,
});
export type Request = z.infer<typeof Request>;

export interface Usage {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  output_tokens: number;
}

function prefixOf({ model, tools, system, messages }: Request, length: number): string {
  return JSON.stringify([model, tools, system, messages.slice(0, length)]);
}

/** Binds a thinking block to all that came before it, as the newer models do. */
export function signatureOf(request: Request, length: number): string {
  return createHash("sha256").update(prefixOf(request, length)).digest("base64");
}

export function parseRequest(body: unknown): Request {
  const request = Request.parse(body);
  if (request.messages.at(-1)?.role !== "user") throw new Error("The conversation must end with a user message.");
  let open: string[] = [];
  for (const [index, { content }] of request.messages.entries()) {
    const blocks = typeof content === "string" ? [] : content;
    const results = blocks.filter((block) => block.type === "tool_result");
    const leads = results.every((result, at) => blocks[at] === result);
    if (!leads || String(results.map((result) => result.tool_use_id).sort()) !== String(open.sort())) {
      throw new Error(`messages.${index}: each tool_use needs its tool_result at the start of the next message`);
    }
    open = blocks.flatMap((block) => (block.type === "tool_use" ? block.id : []));
    const [first] = blocks;
    const isSigned = first?.type === "thinking" && first.signature === signatureOf(request, index);
    if (open.length > 0 && MODELS[request.model]?.thinks && !isSigned) {
      throw new Error(`messages.${index}: the thinking block is missing, or an earlier turn was edited`);
    }
  }
  return request;
}

export class PromptCache {
  #usedAt = new Map<string, number>();

  count(request: Request): Omit<Usage, "output_tokens"> {
    const hidden = request.tools ? TOOL_PROMPT_TOKENS : 0;
    const tokens = (length: number): number =>
      hidden + Math.ceil(Buffer.byteLength(prefixOf(request, length)) / BYTES_A_TOKEN);
    const all = request.messages.length;
    const marksSystem = Array.isArray(request.system) && request.system.at(-1)?.cache_control;
    const marks = [...(marksSystem ? [0] : []), ...(request.cache_control ? [all] : [])].filter(
      (length) => tokens(length) >= (MODELS[request.model]?.cacheFrom ?? 0),
    );
    const last = marks.at(-1) ?? -1;
    let hit = last;
    while (hit >= 0 && Date.now() - (this.#usedAt.get(signatureOf(request, hit)) ?? 0) > CACHE_MS) hit--;
    for (const length of marks) this.#usedAt.set(signatureOf(request, length), Date.now());
    const [read, cached] = [hit < 0 ? 0 : tokens(hit), last < 0 ? 0 : tokens(last)];
    return {
      input_tokens: tokens(all) - cached,
      cache_creation_input_tokens: cached - read,
      cache_read_input_tokens: read,
    };
  }
}
