/** What the Messages API accepts, and how it counts a request. */
import { createHash } from "node:crypto";
import { z } from "zod";

const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
const THINKING = ["disabled", "between_tools", "adaptive"] as const;
type Effort = (typeof EFFORTS)[number];

interface Model {
  /** Dollars per million tokens. */
  input: number;
  output: number;
  /** The prices for a prompt of over 100,000 tokens, where they differ. */
  long?: { input: number; output: number };
  /** The shortest prefix that is cached. */
  cacheFrom: number;
  bytesAToken: number;
  /** The values that it takes for each field, with the default first. */
  thinking: (typeof THINKING)[number][];
  efforts: Effort[];
}

const OLDER = { bytesAToken: 3.5 };
const NEWER = { bytesAToken: 2.7, cacheFrom: 512 };
const HAIKU_4_5: Model = { ...OLDER, input: 1, output: 5, cacheFrom: 4096, thinking: ["disabled"], efforts: [] };
const FROM_MEDIUM: Effort[] = ["medium", "low", "high", "xhigh", "max"];

export const MODELS: Record<string, Model> = {
  "claude-haiku-4-5": HAIKU_4_5,
  "claude-haiku-4-5-20251001": HAIKU_4_5,
  "claude-sonnet-4-6": {
    ...OLDER,
    input: 3,
    output: 15,
    cacheFrom: 1024,
    thinking: ["disabled", "adaptive"],
    efforts: ["high", "low", "medium", "max"],
  },
  "claude-haiku-5-5": {
    ...NEWER,
    input: 0.1,
    output: 0.5,
    long: { input: 0.5, output: 2.5 },
    thinking: ["adaptive", "disabled"],
    efforts: FROM_MEDIUM,
  },
  "claude-sonnet-5-5": {
    ...NEWER,
    input: 2,
    output: 10,
    thinking: ["adaptive", "between_tools"],
    efforts: ["high", "low", "medium", "xhigh", "max"],
  },
  "claude-sonnet-5-6": { ...NEWER, input: 2, output: 10, thinking: ["adaptive"], efforts: FROM_MEDIUM },
};

/** Invented: the API promises no length, only that more effort thinks more. */
const THOUGHT_TOKENS: Record<Effort, number> = { low: 100, medium: 400, high: 1000, xhigh: 4000, max: 8000 };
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
  thinking: z.strictObject({ type: z.enum(THINKING) }).optional(),
  output_config: z.strictObject({ effort: z.enum(EFFORTS).optional() }).optional(),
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

/** For a request whose model is known. */
export function modelOf(request: Request): Model {
  return MODELS[request.model] as Model;
}

/** How long the model thinks before it replies, unless the script says otherwise. 0 if thinking is off. */
export function thoughtTokens(request: Request): number {
  const { thinking, efforts } = modelOf(request);
  if ((request.thinking?.type ?? thinking[0]) !== "adaptive") return 0;
  return THOUGHT_TOKENS[request.output_config?.effort ?? efforts[0] ?? "high"];
}

function checkThinking(request: Request): void {
  const { thinking, efforts } = modelOf(request);
  const [type, effort] = [request.thinking?.type, request.output_config?.effort];
  if (type && !thinking.includes(type)) throw new Error(`"thinking.type.${type}" is not supported for this model.`);
  if (effort && !efforts.includes(effort)) throw new Error(`output_config.effort: this model does not take ${effort}`);
  if (thinking[0] === "adaptive" && !thoughtTokens(request) && (effort === "xhigh" || effort === "max"))
    throw new Error(`thinking: cannot be turned off at ${effort} effort`);
}

/** Undefined for a model that the API does not know. Like the API's, each complaint starts with the field at fault. */
export function parseRequest(body: unknown): Request | undefined {
  const { data: request, error } = Request.safeParse(body);
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
  if (!Object.hasOwn(MODELS, request.model)) return undefined;
  checkThinking(request);
  if (request.messages.at(-1)?.role !== "user") throw new Error("messages: the last must be a user's");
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
    if ((first?.type === "thinking" || (open.length > 0 && thoughtTokens(request) > 0)) && !isSigned) {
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
      hidden + Math.ceil(Buffer.byteLength(prefixOf(request, length)) / modelOf(request).bytesAToken);
    const all = request.messages.length;
    const marksSystem = Array.isArray(request.system) && request.system.at(-1)?.cache_control;
    const marks = [...(marksSystem ? [0] : []), ...(request.cache_control ? [all] : [])].filter(
      (length) => tokens(length) >= modelOf(request).cacheFrom,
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
