import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { z } from "zod";

const text = z.union([
  z.string().min(1),
  z.array(z.object({ type: z.literal("text"), text: z.string().min(1) })).min(1),
]);
const Request = z.strictObject({
  model: z.string(),
  system: text.optional(),
  messages: z
    .array(z.strictObject({ role: z.enum(["user", "assistant"]), content: text }))
    .refine((messages) => messages.at(-1)?.role === "user", "the conversation must end with a user message"),
  max_tokens: z.int().positive().optional(),
  stream: z.boolean().optional(),
});
export type Request = z.infer<typeof Request>;

/** `cut` ends a stream before its usage, and `status` fails the request. */
export type Reply = { text: string; cut?: boolean } | { status: number };

const MODELS = ["claude-haiku-4-5", "claude-sonnet-4-6"];

/** Knows nothing: it can only repeat a figure and a reference that it finds in the request. */
export function repeatTestFacts({ system }: Request): Reply {
  const [, count, files, reference] =
    /declares (\d+) tests? in (\d+) files?.* See (\S+:\d+)/.exec(String(system)) ?? [];
  if (!count) return { text: "I was given no facts about tests." };
  return { text: `I count **${count} tests** in ${files} files.\nOne starts at \`${reference}\`.` };
}

/** A Messages API over HTTP that refuses what the real one does, and answers from a script. */
export class ScriptedModel {
  script: (request: Request) => Reply | Promise<Reply> = repeatTestFacts;
  /** The calls that would have been billed. */
  readonly calls: { request: Request; usage: { input_tokens: number; output_tokens: number } }[] = [];
  freeCalls = 0;
  #key: string;

  constructor(key: string) {
    this.#key = key;
  }

  listener: RequestListener = (request, response) => {
    this.#serve(request, response).catch((error) => refuse(response, 400, String(error)));
  };

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.headers.authorization !== `Bearer ${this.#key}`) return refuse(response, 401, "invalid API key");
    if (!incoming.headers["anthropic-version"]) return refuse(response, 400, "anthropic-version: header is required");
    const request = Request.parse(await json(incoming));
    if (!MODELS.includes(request.model)) return refuse(response, 404, `model: ${request.model}`);
    const input_tokens = Math.ceil(JSON.stringify(request).length / 4);
    if (incoming.url === "/v1/messages/count_tokens") {
      this.freeCalls++;
      return void response.end(JSON.stringify({ input_tokens }));
    }
    if (incoming.url !== "/v1/messages") return refuse(response, 404, "Not found");
    if (!request.max_tokens) return refuse(response, 400, "max_tokens: Field required");

    const reply = await this.script(request);
    if ("status" in reply) return refuse(response, reply.status, "Scripted failure");
    const text = reply.text.slice(0, request.max_tokens * 4);
    const usage = { input_tokens, output_tokens: Math.ceil(text.length / 4) };
    const stop_reason = text === reply.text ? "end_turn" : "max_tokens";
    const message = {
      id: `msg_${this.calls.push({ request, usage })}`,
      type: "message",
      role: "assistant",
      model: request.model,
    };
    if (!request.stream)
      return void response.end(JSON.stringify({ ...message, content: [{ type: "text", text }], stop_reason, usage }));

    const send = (type: string, data: object = {}): boolean =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("message_start", { message: { ...message, content: [], usage: { input_tokens, output_tokens: 1 } } });
    send("content_block_start", { index: 0, content_block: { type: "text", text: "" } });
    send("ping");
    for (const piece of text.match(/.{1,7}/gsu) ?? [])
      send("content_block_delta", { index: 0, delta: { type: "text_delta", text: piece } });
    if (!reply.cut) {
      send("content_block_stop", { index: 0 });
      send("message_delta", {
        delta: { stop_reason },
        usage: { input_tokens: null, output_tokens: usage.output_tokens },
      });
      send("message_stop");
    }
    response.end();
  }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  const types: Record<number, string> = {
    401: "authentication_error",
    404: "not_found_error",
    529: "overloaded_error",
  };
  const error = { type: types[status] ?? "invalid_request_error", message };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ type: "error", error }));
}
