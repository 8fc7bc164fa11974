import type { SecretaryConfig } from "../main.ts";
import { type Command, OWNER_PATH, type Replies } from "./route.ts";

type OwnerAccess = Pick<SecretaryConfig, "listen" | "ownerToken">;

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
