import * as z from "zod/mini";
import type { BACKOFFICE } from "../../protocol/chat.ts";
import type { Entry } from "../../protocol/records.ts";
import type { Decisions, Result } from "../bookings/decisions.ts";
import type { Request, Requests } from "../bookings/requests.ts";
import type { Ledger } from "../gateway/ledger.ts";
import type { Nanos } from "../gateway/prices.ts";
import { HttpError, type Route, readJson, sendJson } from "../http.ts";
import type { EdgeRoute } from "../store/edge-route.ts";
import type { Erased, Retention } from "../store/retention.ts";
import type { Store } from "../store/store.ts";
import { type Activity, activity, auditTrail } from "./activity.ts";

export const OWNER_PATH = "/owner";

const count = z.int().check(z.positive(), z.maximum(10_000));

const Command = z.discriminatedUnion("command", [
  z.strictObject({ command: z.enum(["requests", "standing"]) }),
  z.strictObject({ command: z.literal("activity"), days: count, limit: count }),
  z.strictObject({
    command: z.literal("audit"),
    days: count,
    who: z.optional(z.string()),
    talk: z.boolean(),
    limit: count,
  }),
  z.strictObject({ command: z.enum(["approve", "decline", "cancel"]), id: z.int() }),
  z.strictObject({ command: z.literal("forget"), who: z.string().check(z.minLength(1)), really: z.boolean() }),
]);
export type Command = z.infer<typeof Command>;

export interface Replies {
  requests: { zone: string; requests: Omit<Request, "token" | "link">[] };
  approve: Result;
  decline: Result;
  cancel: Result;
  forget: Erased;
  standing: { caps: ReturnType<Ledger["standing"]>; doormanInLobby: boolean; hearing: Hearing };
  activity: Activity & { cap: Nanos };
  audit: Entry[];
}

/** How the owner is told of a request, and how many mails or notices have failed to go and still wait. */
export interface Hearing {
  ways: ("mail" | "notifyUrl" | typeof BACKOFFICE)[];
  stuck: number;
}

interface Parts {
  hearing(): Hearing;
  zone: string;
  store: Store;
  ledger: Ledger;
  edge: EdgeRoute;
  requests: Requests;
  decisions: Decisions;
  retention: Retention;
}

/** What the `doorman` command asks of the secretary. Its token never leaves the office, and neither may its callers. */
export function ownerRoute({ zone, store, ledger, edge, hearing, requests, decisions, retention }: Parts): Route {
  const run = async (given: Command): Promise<Replies[keyof Replies]> => {
    switch (given.command) {
      case "requests":
        return { zone, requests: requests.all().map(({ token: _, link: __, ...request }) => request) };
      case "standing":
        return { caps: ledger.standing(new Date()), doormanInLobby: edge.doormanInLobby, hearing: hearing() };
      case "activity":
        return { ...activity(store, Date.now(), given.days, given.limit), cap: ledger.caps.day };
      case "audit":
        return auditTrail(store, given, Date.now());
      case "forget":
        return retention.forget(given.who, given.really);
      default:
        return decisions.decide(given.id, given.command);
    }
  };
  return async (request, response) => {
    if (request.socket.remoteAddress !== request.socket.localAddress)
      throw new HttpError(403, "Only from the office itself.");
    sendJson(response, 200, await run(await readJson(request, Command)));
  };
}

type OwnerAccess = { listen: { host: string; port: number }; ownerToken: string };

const DEADLINE_MS = 120_000;

/** From the secretary's own machine. */
export async function callSecretary<C extends Command>(
  { listen, ownerToken }: OwnerAccess,
  command: C,
): Promise<Replies[C["command"]]> {
  const response = await fetch(`http://${listen.host}:${listen.port}${OWNER_PATH}`, {
    method: "POST",
    headers: { authorization: `Bearer ${ownerToken}` },
    body: JSON.stringify(command),
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch((cause) => Promise.reject(new Error("The secretary is not running", { cause })));
  if (!response.ok) throw new Error(`The secretary answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Replies[C["command"]];
}
