import { type Login, loginTo } from "../../infra/boxes/login.ts";
import { HetznerApi, type Labelled } from "../../infra/hetzner/api.ts";
import { selector } from "../../infra/hetzner/labels.ts";
import type { Stack } from "./stack.ts";

type Server = Labelled & { public_net?: { ipv4: { ip: string } | null } };

/** A destroy leaves no outputs, so the edge is found as `up` finds it: by its labels. */
export async function retiredEdge({ settings, keys }: Stack): Promise<Login | undefined> {
  const [edge]: Server[] = await new HetznerApi(settings).labelled("servers", selector(settings, "edge"));
  const host = edge?.public_net?.ipv4?.ip;
  return host ? { host, ...loginTo("edge", settings, keys) } : undefined;
}
