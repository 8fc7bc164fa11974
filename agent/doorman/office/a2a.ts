/** An A2A 1.0 client for one agent at a known address. The official one would add a third to the doorman's size. */
import { randomUUID } from "node:crypto";
import { BlockList, isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { GatewayAccess } from "../../protocol/gateway.ts";
import { A2A_PATH, HandOff, Outcome, TASK_STATES } from "../../protocol/hand-off.ts";

const DEADLINE_MS = 45_000;
const UNDER_WAY = ["TASK_STATE_SUBMITTED", "TASK_STATE_WORKING"];
/** Loopback, the private ranges and Tailscale's, whose IPv6 range is a private one. */
const PRIVATE = [
  "127.0.0.0/8",
  "10.0.0.0/8",
  "172.16.0.0/12",
  "192.168.0.0/16",
  "100.64.0.0/10",
  "::1/128",
  "fc00::/7",
];

const Task = z.object({
  id: z.string(),
  status: z.object({ state: z.string() }),
  artifacts: z.optional(z.array(z.object({ parts: z.array(z.object({ data: z.optional(z.unknown()) })) }))),
});

/** Throws unless the token can be sent there unseen. A name other than localhost could resolve to anywhere. */
export function assertSafe(url: string): void {
  const { protocol, hostname } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, "");
  const family = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const ranges = new BlockList();
  for (const [network = "", bits] of PRIVATE.map((range) => range.split("/")))
    ranges.addSubnet(network, Number(bits), family(network));
  const isPrivate = host === "localhost" || (isIP(host) !== 0 && ranges.check(host, family(host)));
  if (protocol !== "https:" && !(protocol === "http:" && isPrivate)) {
    throw new Error(`The secretary at ${host} needs HTTPS: it is not a loopback, private or Tailscale address.`);
  }
}

/** Sends one typed request, follows its task until that stops working, and gives the outcome. */
export async function handOver(
  { url, token }: GatewayAccess,
  handOff: HandOff,
  deadlineMs: number = DEADLINE_MS,
): Promise<Outcome> {
  assertSafe(url);
  const signal = AbortSignal.timeout(deadlineMs);
  const call = async (method: string, params: object): Promise<unknown> => {
    const response = await fetch(url + A2A_PATH, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", "a2a-version": "1.0" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      redirect: "error",
      signal,
    });
    const { result, error } = (await response.json()) as { result?: unknown; error?: { message?: string } };
    if (!result) throw new Error(`The secretary answered ${response.status}: ${error?.message}`);
    return result;
  };

  const message = { messageId: randomUUID(), role: "ROLE_USER", parts: [{ data: HandOff.parse(handOff) }] };
  let { task } = z
    .object({ task: Task })
    .parse(await call("SendMessage", { message, configuration: { returnImmediately: true } }));
  for (let pause = 10; UNDER_WAY.includes(task.status.state); pause = Math.min(pause * 2, 300)) {
    await sleep(pause, undefined, { signal });
    task = Task.parse(await call("GetTask", { id: task.id }));
  }
  const outcome = Outcome.safeParse(task.artifacts?.at(-1)?.parts[0]?.data).data;
  if (outcome && TASK_STATES[outcome.type] === task.status.state) return outcome;
  throw new Error(`The secretary's task ended as ${task.status.state}, without an outcome that I know.`);
}
