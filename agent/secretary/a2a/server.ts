import type { IncomingMessage } from "node:http";
import { AgentCard } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import { UnsupportedOperationError } from "@a2a-js/sdk/errors";
import { DefaultRequestHandler, JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import type { HandOff, Outcome } from "../../contract/hand-off.ts";
import { type Route, readText, sendJson } from "../http.ts";
import type { Store } from "../store.ts";
import { card, legacyCard } from "./card.ts";
import { executor } from "./executor.ts";
import { Tasks } from "./tasks.ts";

const MAX_BODY_BYTES = 16_384;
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
