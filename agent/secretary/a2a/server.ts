import type { IncomingMessage } from "node:http";
import { AgentCard } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import { UnsupportedOperationError } from "@a2a-js/sdk/errors";
import { DefaultRequestHandler, JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import type { HandOff, Outcome } from "../../protocol/hand-off.ts";
import { type Route, readText, sendJson } from "../http.ts";
import type { Store } from "../store/store.ts";
import { executor, Tasks } from "./tasks.ts";

const SKILLS = [
  ["availability", "Gives the free times for a call, or the reason why no request would be taken."],
  ["booking", "Holds one of those times until the owner answers, or changes that request."],
  ["contact", "Passes a visitor's message to the owner, or changes it."],
  ["move", "Asks to move an approved call, by the token in its confirmation."],
  ["cancel", "Ends a request, and its call if that was approved."],
];

const COMMON = {
  name: "Secretary",
  description: "The owner's private agent. A message is one data part, whose type is the id of a skill.",
  version: "1.0.0",
  capabilities: { streaming: false, pushNotifications: false },
  defaultInputModes: ["application/json"],
  defaultOutputModes: ["application/json"],
  skills: SKILLS.map(([id, description]) => ({ id, name: id, description, tags: [id] })),
};

function interfaces(url: string): object[] {
  return ["1.0", "0.3"].map((protocolVersion) => ({ url, protocolBinding: "JSONRPC", protocolVersion }));
}

export function card(url: string): AgentCard {
  return AgentCard.fromJSON({
    ...COMMON,
    supportedInterfaces: interfaces(url),
    securitySchemes: { edge: { httpAuthSecurityScheme: { scheme: "bearer" } } },
    securityRequirements: [{ schemes: { edge: { list: [] } } }],
  });
}

/** The SDK makes this form only for Express. */
export function legacyCard(url: string): object {
  return {
    ...COMMON,
    url,
    protocolVersion: "0.3.0",
    preferredTransport: "JSONRPC",
    securitySchemes: { edge: { type: "http", scheme: "bearer" } },
    security: [{ edge: [] }],
  };
}

/** JSON takes up to six bytes for each character of the longest message. */
const MAX_BODY_BYTES = 32_768;
const LEGACY = "0.3";

/** No header means 0.3, and a patch number does not count. */
function versionOf({ headers }: IncomingMessage): string {
  return String(headers["a2a-version"] || LEGACY).replace(/^(\d+\.\d+)\.\d+$/, "$1");
}

function idOf(body: string): unknown {
  try {
    return JSON.parse(body).id ?? null;
  } catch {
    return null;
  }
}

/** A2A's JSON-RPC binding, in versions 0.3 and 1.0, at `url`. */
export function a2aRoutes(
  url: string,
  store: Store,
  take: (handOff: HandOff) => Promise<Outcome>,
): { card: Route; rpc: Route } {
  const agentCard = card(url);
  // By default a task that waits for input keeps its event bus in memory for ever.
  const handler = new DefaultRequestHandler(
    agentCard,
    new Tasks(store),
    executor(take),
    undefined,
    undefined,
    undefined,
    undefined,
    undefined,
    { keepBusAliveStates: [] },
  );
  const transports = {
    current: new JsonRpcTransportHandler(handler),
    legacy: new LegacyJsonRpcTransportHandler(handler),
  };

  const answer = async (body: string, requestedVersion: string): Promise<unknown> => {
    try {
      validateVersion(requestedVersion, agentCard, "JSONRPC");
      const transport = requestedVersion === LEGACY ? transports.legacy : transports.current;
      const reply = await transport.handle(body, new ServerCallContext({ requestedVersion }));
      if (Symbol.asyncIterator in reply) throw new UnsupportedOperationError("Streaming is not supported.");
      return reply;
    } catch (error) {
      return { jsonrpc: "2.0", id: idOf(body), error: JsonRpcTransportHandler.mapToJSONRPCError(error) };
    }
  };
  return {
    card(request, response) {
      response.setHeader("vary", "A2A-Version");
      sendJson(response, 200, versionOf(request) === LEGACY ? legacyCard(url) : AgentCard.toJSON(agentCard));
    },
    rpc: async (request, response) =>
      sendJson(response, 200, await answer(await readText(request, MAX_BODY_BYTES), versionOf(request))),
  };
}
