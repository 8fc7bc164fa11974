import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import {
  type Message,
  type MessageCountTokensParams,
  type MessageParam,
  Messages,
  type Tool,
} from "@anthropic-ai/sdk/resources/messages";
import { type GatewayAccess, type Refusal, thinkingFor, VISITOR_HEADER } from "../protocol/gateway.ts";
import { HOUR } from "../runtime/time.ts";
import type { Dossier } from "./dossier.ts";
import { DROP_FORM, FILL_FORM, INVESTIGATE, JOB_FIT, type Job, systemPrompt, VERDICT } from "./prompts.ts";
import { READERS } from "./tools/tools.ts";

export interface ModelSettings {
  model: string;
  investigationModel: string;
  /** How long the model may be silent, before its reply or within it. */
  modelTimeoutSeconds: number;
}

/** Whom calls are for, and when all of them must be over. */
export interface Caller {
  dossier: Dossier;
  visitor: string;
  deadline: number;
}

const TOOLS: Record<Job, Tool[]> = {
  answer: [INVESTIGATE, READERS.facts.definition, JOB_FIT, FILL_FORM, DROP_FORM],
  investigate: Object.values(READERS).map(({ definition }) => definition),
  check: [VERDICT],
};

/** Has nothing that some model refuses: no temperature, no forced tool and no prefill. */
export function requestFor(
  job: Job,
  model: string,
  dossier: Dossier,
  messages: MessageParam[],
): MessageCountTokensParams {
  const cache_control = { type: "ephemeral" } as const;
  return {
    model,
    ...thinkingFor(model).fields,
    system: [{ type: "text", text: systemPrompt(job, dossier), cache_control }],
    tools: TOOLS[job],
    messages,
    // Only an investigation sends the same messages again and again.
    ...(job === "investigate" && { cache_control }),
  };
}

export function refusalOf(error: unknown): Refusal | undefined {
  return (error as { errorCode?: Refusal }).errorCode;
}

/** The models, as seen through the secretary's gateway. */
export class Model {
  #messages: Messages;
  #settings: ModelSettings;
  #retiredAt = new Map<string, number>();

  constructor({ url, token }: GatewayAccess, settings: ModelSettings) {
    const timeout = settings.modelTimeoutSeconds * 1000;
    // The address and the key are always given: left out, the SDK would look for its own.
    const access = { baseURL: url, apiKey: token, maxRetries: 0, openTelemetry: false } as const;
    this.#messages = new Messages(new BaseAnthropic({ ...access, timeout, streamIdleTimeout: timeout }));
    this.#settings = settings;
  }

  /** When an answer that starts now must be over, however many calls it takes. */
  deadline(): number {
    return performance.now() + this.#settings.modelTimeoutSeconds * 3000;
  }

  /** Gives the whole reply, and throws if the stream is cut. When one model is retired, the other does its job. */
  async call(job: Job, caller: Caller, messages: MessageParam[], maxTokens: number): Promise<Message> {
    const { model: small, investigationModel: large } = this.#settings;
    const [model, other] = job === "investigate" ? [large, small] : [small, large];
    const send = (model: string): Promise<Message> => {
      const request = requestFor(job, model, caller.dossier, messages);
      const signal = AbortSignal.timeout(Math.max(0, Math.ceil(caller.deadline - performance.now())));
      const options = { headers: { [VISITOR_HEADER]: caller.visitor }, signal };
      return this.#messages
        .stream({ ...request, tools: TOOLS[job], max_tokens: maxTokens + thinkingFor(model).tokens }, options)
        .finalMessage();
    };
    if (performance.now() - (this.#retiredAt.get(model) ?? -Infinity) < HOUR) return send(other);
    return send(model).catch((error) => {
      if (refusalOf(error) !== "model_retired") throw error;
      this.#retiredAt.set(model, performance.now());
      return send(other);
    });
  }
}
