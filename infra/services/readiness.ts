/** What "ready" means, for `pulumi up` and the demo alike. None of it costs money. */
import type { Socket } from "node:net";
import WebSocket from "ws";
import type { DoormanConfig } from "../../agent/doorman/main.ts";
import { CHECK_QUESTION, LOBBY, SOCKET_PATH } from "../../agent/protocol/chat.ts";
import type { GatewayAccess, Refusal } from "../../agent/protocol/gateway.ts";
import { explain, log } from "../../agent/runtime/program.ts";
import { Hopeless, waitFor } from "../../agent/runtime/time.ts";
import { visit } from "./ergo/session.ts";

const HEADERS = { "user-agent": "doorman-check" };
const REQUEST_DEADLINE_MS = 30_000;

/** Bot Fight Mode does this to a program, above all to one in a data centre, and no rule can exempt it. */
const CHALLENGE = "Cloudflare challenges this program, as Bot Fight Mode does";

export function isChallenge(error: unknown): boolean {
  return explain(error).includes(CHALLENGE);
}

export function chatSocket(site: string, options: WebSocket.ClientOptions = {}, headers: object = {}): WebSocket {
  const url = site.replace("http", "ws") + SOCKET_PATH;
  const socket = new WebSocket(url, "text.ircv3.net", {
    origin: site,
    ...options,
    headers: { ...HEADERS, ...headers },
  });
  return socket.on("unexpected-response", (request, { statusCode, headers }) =>
    request.destroy(
      headers["cf-mitigated"] === "challenge" ? new Hopeless(CHALLENGE) : new Error(`${url} answered ${statusCode}.`),
    ),
  );
}

export async function siteIsServed(site: string): Promise<void> {
  // The home page may be the owner's own.
  const response = await fetch(`${site}/embed/`, {
    headers: HEADERS,
    signal: AbortSignal.timeout(REQUEST_DEADLINE_MS),
  });
  if (response.headers.get("cf-mitigated") === "challenge") throw new Hopeless(CHALLENGE);
  if (!(await response.text()).includes("data-doorman"))
    throw new Error(`${site} answered ${response.status}, without our page.`);
}

export function doormanAnswers(socket: Socket | WebSocket, nick: string): Promise<void> {
  return visit(socket, async (session) => {
    const answer = await session.ask(nick, CHECK_QUESTION, { free: true });
    // The first line only says that the model was not used.
    if (answer.length < 2) throw new Error(`${nick} said: ${answer.join(" ")}`);
    const names = await session.command(`JOIN ${LOBBY}`);
    const present = names.some(
      ({ command, params }) =>
        command === "353" &&
        params
          .at(-1)
          ?.split(" ")
          .some((name) => [`+${nick}`, `%${nick}`].includes(name)),
    );
    if (!present) throw new Error(`${nick} is not in ${LOBBY}.`);
  });
}

/** Comes in through Cloudflare. If Cloudflare lets no program do that, gives a warning that says so. */
export async function visitSite(site: string, nick: string): Promise<string | undefined> {
  try {
    await waitFor(`${site}, through Cloudflare`, 300, () => siteIsServed(site));
    await waitFor("an answer in the browser's chat", 90, () => doormanAnswers(chatSocket(site), nick));
    return undefined;
  } catch (error) {
    if (!isChallenge(error)) throw error;
    return `${CHALLENGE}, so the way through it was not tried. Open ${site} in a browser, and ask a question.`;
  }
}

function callGateway({ url, token }: GatewayAccess, path: string, body?: object): Promise<Response> {
  return fetch(url + path, {
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(REQUEST_DEADLINE_MS),
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
}

export async function secretaryIsIn(gateway: GatewayAccess): Promise<void> {
  const health = (await (await callGateway(gateway, "/health")).json()) as {
    inBackoffice?: boolean;
    doormanInLobby?: boolean;
  };
  if (!health.inBackoffice) throw new Error(`The secretary is not in its channel: ${JSON.stringify(health)}`);
  if (!health.doormanInLobby) throw new Error("The secretary has not heard that the doorman is in its channel.");
}

/** One model can do both jobs, so the loss of the other is only a warning. */
export async function modelsAreReachable({ gateway, model, investigationModel }: DoormanConfig): Promise<void> {
  const models = Object.entries({ model, investigationModel });
  const retired: string[] = [];
  for (const [key, id] of models)
    if (!(await modelIsKnown(gateway, id)))
      retired.push(`The model's API does not know ${id}. Set ${key} to a current model.`);
  if (retired.length === models.length) throw new Hopeless(retired.join(" "));
  for (const warning of retired) log(`Warning: ${warning} Until then, the other model does both jobs.`);
}

async function modelIsKnown(gateway: GatewayAccess, model: string): Promise<boolean> {
  const messages = [{ role: "user", content: "Hello" }];
  const response = await callGateway(gateway, "/v1/messages/count_tokens", { model, messages });
  if (response.ok) return true;
  const { error } = (await response.json()) as { error: { message: string; details?: { error_code: Refusal } } };
  if (error.details?.error_code === "model_retired") return false;
  throw new (error.details?.error_code === "api_refused" ? Hopeless : Error)(`For ${model}: ${error.message}`);
}
