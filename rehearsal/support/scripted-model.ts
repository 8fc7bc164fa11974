import { once } from "node:events";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { MAX_SLOTS } from "../../agent/protocol/hand-off.ts";
import {
  modelOf,
  PromptCache,
  parseRequest,
  type Request,
  signatureOf,
  thoughtTokens,
  type Usage,
} from "./model-rules.ts";

export type Reply =
  | { status: number; body?: object }
  | {
      /** The tokens spent on thinking first, if the request leaves thinking on. */
      thinking?: number;
      /** Such as "refusal". By default it follows from the content and `max_tokens`. */
      stop_reason?: string;
      text?: string;
      tools?: { name: string; input: object }[];
      /** After the text, the stream ends without its usage, goes silent, or reports that the API is overloaded. */
      fault?: "cut" | "stall" | "overloaded";
      /** After the text, the stream waits for this, and then goes on with what it gives. */
      rest?: Promise<string>;
    };

type Script = (request: Request) => Reply | Promise<Reply>;
type Block = Record<string, unknown> & { type: string };

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

/** All the text of a request, as the model would read it. */
export function textOf(value: unknown): string {
  return typeof value === "object" && value ? Object.values(value).map(textOf).join("\n") : String(value);
}

/** Knows nothing: it can only repeat a figure and a reference that it finds in the request, or allow every slot. */
export function repeatTestFacts({ system, tools }: Request): Reply {
  if (tools?.some(({ name }) => name === "allow"))
    return { tools: [{ name: "allow", input: { ranges: [[1, MAX_SLOTS]] } }] };
  const [, count, files, reference] =
    /declares (\d+) tests? in (\d+) files?.*? See (\S+:\d+)/.exec(textOf(system)) ?? [];
  if (!count) return { text: "I was given no facts about tests." };
  return { text: `I count **${count} tests** in ${files} files.\nOne starts at \`${reference}\`.` };
}

/** A Messages API over HTTP that refuses what the real one does, and answers from a script. */
export class ScriptedModel {
  script: Script = repeatTestFacts;
  /** Answers in the script's place any request that offers a tool named `verdict`. */
  verdict: Script = () => ({ tools: [{ name: "verdict", input: { faults: [], answered: true } }] });
  /** Models that it no longer knows, for replies and counts alike. */
  readonly retired = new Set<string>();
  /** The calls that would have been billed. */
  readonly calls: { request: Request; usage: Usage }[] = [];
  /** Why each malformed request was refused. */
  readonly complaints: string[] = [];
  freeCalls = 0;
  key: string;
  #cache = new PromptCache();

  constructor(key: string) {
    this.key = key;
  }

  /** What the calls so far come to at list prices, in billionths of a dollar. */
  get billed(): number {
    return this.calls.reduce((sum, { request, usage }) => {
      const model = modelOf(request);
      const prompt = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
      const { input, output } = (prompt > 100_000 && model.long) || model;
      const read = usage.input_tokens + 1.25 * usage.cache_creation_input_tokens + 0.1 * usage.cache_read_input_tokens;
      return sum + Math.round(1000 * (read * input + usage.output_tokens * output));
    }, 0);
  }

  /** As after five minutes without a call. */
  coolCache(): void {
    this.#cache = new PromptCache();
  }

  listener: RequestListener = (request, response) => {
    this.#serve(request, response).catch((error) => {
      this.complaints.push(String(error));
      refuse(response, 400, error.message);
    });
  };

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.headers.authorization !== `Bearer ${this.key}`) return refuse(response, 401, "invalid API key");
    if (!incoming.headers["anthropic-version"]) return refuse(response, 400, "anthropic-version: header is required");
    const request = parseRequest(await json(incoming));
    if (!request || this.retired.has(request.model)) return refuse(response, 404, "model: not found");
    if (incoming.url === "/v1/messages/count_tokens") {
      const extra = ["max_tokens", "stream"].find((field) => field in request);
      if (extra) throw new Error(`${extra}: Extra inputs are not permitted`);
      this.freeCalls++;
      return void response.end(JSON.stringify({ input_tokens: new PromptCache().count(request).input_tokens }));
    }
    if (incoming.url !== "/v1/messages") return refuse(response, 404, "Not found");
    if (!request.max_tokens) return refuse(response, 400, "max_tokens: Field required");

    const isCheck = request.tools?.some(({ name }) => name === "verdict");
    const reply = await (isCheck ? this.verdict(request) : this.script(request));
    if ("status" in reply) return refuse(response, reply.status, "Scripted failure", reply.body);
    const { bytesAToken } = modelOf(request);
    const thinks = thoughtTokens(request) > 0;
    const thought = thinks ? (reply.thinking ?? thoughtTokens(request)) : 0;
    const room = new Uint8Array(Math.floor(Math.max(0, request.max_tokens - thought) * bytesAToken));
    const text = (reply.text ?? "").slice(0, new TextEncoder().encodeInto(reply.text ?? "", room).read);
    const wanted = thought + Math.ceil(Buffer.byteLength((reply.text ?? "") + textOf(reply.tools ?? [])) / bytesAToken);
    const isWhole = wanted <= request.max_tokens;
    const tools = isWhole ? (reply.tools ?? []) : [];
    const output_tokens = Math.min(wanted, request.max_tokens);
    const usage = { ...this.#cache.count(request), output_tokens };
    const number = this.calls.push({ request, usage });
    const content: Block[] = [
      ...(thinks ? [{ type: "thinking", thinking: "", signature: signatureOf(request, request.messages.length) }] : []),
      ...(text ? [{ type: "text", text, citations: null }] : []),
      ...tools.map((tool, index) => ({
        type: "tool_use",
        id: `toolu_${number}_${index}`,
        ...tool,
        caller: { type: "direct" },
      })),
    ];
    const stop_reason = reply.stop_reason ?? (!isWhole ? "max_tokens" : tools.length > 0 ? "tool_use" : "end_turn");
    const message = {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model: request.model,
      content,
      stop_reason,
      usage,
    };
    if (request.stream) await stream(response, message, reply);
    else response.end(JSON.stringify(message));
  }
}

function inPieces(text: string): string[] {
  return text.match(/.{1,7}/gsu) ?? [];
}

async function stream(
  response: ServerResponse,
  { content, stop_reason, usage, ...head }: { content: Block[]; stop_reason: string; usage: Usage },
  { fault, rest }: Exclude<Reply, { status: number }>,
): Promise<void> {
  const send = (type: string, data: object = {}): boolean =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  send("ping");
  for (const [index, block] of content.entries()) {
    const delta = (type: string, field: string, whole: unknown): void => {
      for (const piece of inPieces(String(whole)))
        send("content_block_delta", { index, delta: { type, [field]: piece } });
    };
    const empty = { text: { text: "" }, tool_use: { input: {} }, thinking: { thinking: "", signature: "" } }[
      block.type
    ];
    send("content_block_start", { index, content_block: { ...block, ...empty } });
    if (block.type === "tool_use") delta("input_json_delta", "partial_json", JSON.stringify(block.input));
    if (block.type === "thinking")
      send("content_block_delta", { index, delta: { type: "signature_delta", signature: block.signature } });
    if (block.type === "text") delta("text_delta", "text", block.text);
    if (block.type === "text" && rest) delta("text_delta", "text", await rest);
    if (!fault) send("content_block_stop", { index });
  }
  if (fault === "stall") await once(response, "close");
  if (fault === "overloaded") send("error", { error: { type: "overloaded_error", message: "Scripted failure" } });
  if (!fault) {
    send("message_delta", {
      delta: { stop_reason },
      usage: { input_tokens: null, output_tokens: usage.output_tokens },
    });
    send("message_stop");
  }
  response.end();
}

function refuse(response: ServerResponse, status: number, message: string, body?: object): void {
  const error = { type: ERROR_TYPES[status] ?? "invalid_request_error", message };
  response
    .writeHead(status, { "content-type": "application/json" })
    .end(JSON.stringify(body ?? { type: "error", error }));
}
