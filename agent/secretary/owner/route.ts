import * as z from "zod/mini";
import { HttpError, type Route, readJson, sendJson } from "../http.ts";
import type { Decisions } from "../requests/decisions.ts";
import type { Register, Request } from "../requests/register.ts";
import type { Erased, Retention } from "../retention.ts";

export const OWNER_PATH = "/owner";

const Command = z.discriminatedUnion("command", [
  z.strictObject({ command: z.literal("requests") }),
  z.strictObject({ command: z.enum(["approve", "decline"]), id: z.int() }),
  z.strictObject({ command: z.literal("forget"), who: z.string().check(z.minLength(1)), really: z.boolean() }),
]);
export type Command = z.infer<typeof Command>;

export interface Replies {
  requests: { zone: string; requests: Omit<Request, "token">[] };
  approve: { done: boolean; message: string };
  decline: { done: boolean; message: string };
  forget: Erased;
}

interface Parts {
  zone: string;
  register: Register;
  decisions: Decisions;
  retention: Retention;
}

/** What the `doorman` command asks of the secretary. Its token never leaves the office, and neither may its callers. */
export function ownerRoute({ zone, register, decisions, retention }: Parts): Route {
  const run = async (given: Command): Promise<Replies[keyof Replies]> => {
    if (given.command === "requests")
      return { zone, requests: register.all().map(({ token: _, ...request }) => request) };
    if (given.command === "forget") return retention.forget(given.who, given.really);
    return decisions.decide(given.id, given.command);
  };
  return async (request, response) => {
    if (request.socket.remoteAddress !== request.socket.localAddress)
      throw new HttpError(403, "Only from the office itself.");
    sendJson(response, 200, await run(await readJson(request, Command)));
  };
}
