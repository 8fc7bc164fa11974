import { text } from "node:stream/consumers";
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { type Message, type MessageParam, Messages, type Tool } from "@anthropic-ai/sdk/resources/messages";
import { type GatewayAccess, VISITOR_HEADER } from "../../contract/gateway.ts";
import { post } from "../../contract/post.ts";
import type { Speaker } from "./speaker.ts";

export interface ModelSettings {
  model: string;
  investigationModel: string;
  /** How long the model may be silent, before its reply or within it. */
  modelTimeoutSeconds: number;
}

/** Has no field that a successor model refuses: no temperature, no forced tool and no prefill. */
export interface Call {
  role: "model" | "investigationModel";
  system: string;
  tools: Tool[];
  messages: MessageParam[];
  maxTokens: number;
  visitor: string;
  /** From `Model.deadline`. */
  deadline: number;
}

/** As much of fetch as the SDK uses to reach the gateway. It reads any body that it can iterate over. */
async function lightFetch(url: unknown, { headers, body, signal }: RequestInit = {}): Promise<Response> {
  const reply = await post(String(url), Object.fromEntries(new Headers(headers)), String(body), signal ?? undefined);
  const response = {
    ok: reply.statusCode === 200,
    status: reply.statusCode,
    headers: new Headers(reply.headers as Record<string, string>),
    body: reply,
    text: () => text(reply),
  };
  return response as unknown as Response;
}

/** The models, as seen through the secretary's gateway. */
export class Model {
  #messages: Messages;
  #settings: ModelSettings;

  constructor({ url, token }: GatewayAccess, settings: ModelSettings) {
    const timeout = settings.modelTimeoutSeconds * 1000;
    // The address and the key are always given: left out, the SDK would look for its own.
    const access = { baseURL: url, apiKey: token, maxRetries: 0, openTelemetry: false } as const;
    this.#messages = new Messages(
      new BaseAnthropic({ ...access, fetch: lightFetch, timeout, streamIdleTimeout: timeout }),
    );
    this.#settings = settings;
  }

  /** When work that starts now must be over, however many calls it takes. */
  deadline(): number {
    return performance.now() + this.#settings.modelTimeoutSeconds * 3000;
  }

  /** Streams the reply's text to the speaker, and gives the whole message. Throws if the stream is cut. */
  async call(
    { role, system, tools, messages, maxTokens, visitor, deadline }: Call,
    speaker: Speaker,
  ): Promise<Message> {
    const cache_control = { type: "ephemeral" } as const;
    const stream = this.#messages.stream(
      {
        model: this.#settings[role],
        max_tokens: maxTokens,
        // The same for every visitor and question, so it is worth caching where it is long enough to be.
        system: [{ type: "text", text: system, cache_control }],
        tools,
        messages,
        // Only an investigation sends the same messages again.
        ...(role === "investigationModel" && { cache_control }),
      },
      { headers: { [VISITOR_HEADER]: visitor } },
    );
    stream.on("text", (text) => speaker.hear(text));
    const timer = setTimeout(() => stream.abort(), Math.max(0, deadline - performance.now()));
    let message: Message | undefined;
    try {
      message = await stream.finalMessage();
      return message;
    } finally {
      clearTimeout(timer);
      speaker.endReply(message?.stop_reason === "end_turn" || message?.stop_reason === "tool_use");
    }
  }
}
