import * as z from "zod/mini";
import type { Entry } from "../../contract/records.ts";
import { type Activity, activity, auditTrail } from "../activity/activity.ts";
import type { Ledger } from "../gateway/ledger.ts";
import type { Nanos } from "../gateway/prices.ts";
import { HttpError, type Route, readJson, sendJson } from "../http.ts";
import type { EdgeRoute } from "../records/edge-route.ts";
import type { Decisions, Result } from "../requests/decisions.ts";
import type { Register, Request } from "../requests/register.ts";
import type { Erased, Retention } from "../retention.ts";
import type { Store } from "../store.ts";

export const OWNER_PATH = "/owner";

const count = z.int().check(z.positive(), z.maximum(10_000));

const Command = z.discriminatedUnion("command", [
  z.strictObject({ command: z.enum(["requests", "standing"]) }),
  z.strictObject({ command: z.literal("activity"), days: count }),
  z.strictObject({
    command: z.literal("audit"),
    days: count,
    who: z.optional(z.string()),
    talk: z.boolean(),
    limit: count,
  }),
  z.strictObject({ command: z.enum(["approve", "decline"]), id: z.int() }),
  z.strictObject({ command: z.literal("forget"), who: z.string().check(z.minLength(1)), really: z.boolean() }),
]);
export type Command = z.infer<typeof Command>;

export interface Replies {
  requests: { zone: string; requests: Omit<Request, "token">[] };
  approve: Result;
  decline: Result;
  forget: Erased;
  standing: { caps: ReturnType<Ledger["standing"]>; doormanInLobby: boolean };
  activity: Activity & { cap: Nanos };
  audit: Entry[];
}

interface Parts {
  zone: string;
  store: Store;
  ledger: Ledger;
  edge: EdgeRoute;
  register: Register;
  decisions: Decisions;
  retention: Retention;
}

/** What the `doorman` command asks of the secretary. Its token never leaves the office, and neither may its callers. */
export function ownerRoute({ zone, store, ledger, edge, register, decisions, retention }: Parts): Route {
  const run = async (given: Command): Promise<Replies[keyof Replies]> => {
    switch (given.command) {
      case "requests":
        return { zone, requests: register.all().map(({ token: _, ...request }) => request) };
      case "standing":
        return { caps: ledger.standing(new Date()), doormanInLobby: edge.doormanInLobby };
      case "activity":
        return { ...activity(store, Date.now(), given.days), cap: ledger.caps.day };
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
