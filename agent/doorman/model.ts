import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { type MessageParam, Messages } from "@anthropic-ai/sdk/resources/messages";
import { type GatewayAccess, VISITOR_HEADER } from "../contract/gateway.ts";

const MAX_TOKENS = 500;
const DEADLINE_MS = 45_000;

/** The model, as seen through the secretary's gateway. */
export class Model {
  #messages: Messages;
  #id: string;

  constructor({ url, token }: GatewayAccess, id: string) {
    // Both are always given: left out, the SDK would look for a key and an address of its own.
    const client = new BaseAnthropic({ baseURL: url, apiKey: token, maxRetries: 0, openTelemetry: false });
    this.#messages = new Messages(client);
    this.#id = id;
  }

  /** Yields the reply line by line. If the stream is cut, it throws, and the unfinished line is dropped. */
  async *lines(system: string, messages: MessageParam[], visitor: string): AsyncGenerator<string> {
    const stream = await this.#messages.create(
      { model: this.#id, max_tokens: MAX_TOKENS, system, messages, stream: true },
      { headers: { [VISITOR_HEADER]: visitor }, signal: AbortSignal.timeout(DEADLINE_MS) },
    );
    let unfinished = "";
    for await (const event of stream) {
      if (event.type === "content_block_delta" && event.delta.type === "text_delta") {
        const lines = (unfinished + event.delta.text).split("\n");
        unfinished = lines.pop() ?? "";
        yield* lines;
      } else if (event.type === "message_delta" && event.delta.stop_reason === "end_turn") {
        yield unfinished;
      } else if (event.type === "message_stop") {
        return;
      }
    }
    throw new Error("The model's reply was cut short.");
  }
}
