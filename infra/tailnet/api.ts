import { Mistakes } from "../../agent/runtime/program.ts";
import { Api } from "../clouds/api.ts";
import type { Settings } from "../settings/settings.ts";
import { mergePolicy, type PolicySettings, tagsOf, withoutOurTests } from "./policy.ts";

export type TailscaleAccess = Pick<Settings, "tailscaleApiUrl" | "tailscaleToken">;

export interface Device {
  nodeId: string;
  hostname: string;
  addresses: string[];
  tags?: string[];
}

const HUJSON = "application/hujson";

/** An OAuth client's secret holds the client's id. An access token has none. */
export function clientIdOf(token: string): string | undefined {
  return /^tskey-client-(\w+)-/.exec(token)?.[1];
}

/** Trades an OAuth client's secret for a token of one hour, when the first call needs it. */
function bearer(url: string, token: string): string | (() => Promise<string>) {
  const id = clientIdOf(token);
  if (!id) return token;
  const body = String(new URLSearchParams({ grant_type: "client_credentials", client_id: id, client_secret: token }));
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  let granted: Promise<string> | undefined;
  return () =>
    (granted ??= new Api("tailscaleToken", url, "")
      .call("POST", "oauth/token", { body, headers })
      .then(async (response) => ((await response.json()) as { access_token: string }).access_token));
}

export class TailscaleApi extends Api {
  constructor({ tailscaleApiUrl, tailscaleToken = "" }: TailscaleAccess) {
    super("tailscaleToken", `${tailscaleApiUrl}/api/v2`, bearer(`${tailscaleApiUrl}/api/v2`, tailscaleToken));
  }

  /** By tag and never by an id that a box reported, or a broken-into edge could have any device removed. */
  async tagged(tags: string[]): Promise<Device[]> {
    const { devices } = await this.get<{ devices: Device[] }>("tailnet/-/devices");
    return devices.filter((device) => device.tags?.some((tag) => tags.includes(tag)));
  }

  remove({ nodeId }: Device): Promise<void> {
    return this.delete(`device/${nodeId}`);
  }

  /** The auth keys by which a device could still join with one of these tags. */
  async revokeKeys(tags: string[]): Promise<void> {
    type Key = { capabilities?: { devices?: { create?: { tags?: string[] } } } };
    const { keys } = await this.get<{ keys: { id: string }[] | null }>("tailnet/-/keys?all=true");
    for (const { id } of keys ?? []) {
      const response = await this.call("GET", `tailnet/-/keys/${id}`, { allow: 404 });
      const given = response.ok ? ((await response.json()) as Key).capabilities?.devices?.create?.tags : [];
      if (given?.some((tag) => tags.includes(tag))) await this.delete(`tailnet/-/keys/${id}`);
    }
  }

  async readPolicy(): Promise<{ policy: string; version: string }> {
    const response = await this.call("GET", "tailnet/-/acl", { headers: { accept: HUJSON } });
    return { policy: await response.text(), version: response.headers.get("etag") ?? "" };
  }

  /** Fails, rather than overwrite an edit that someone makes at the same moment. */
  async editPolicy(edit: (policy: string) => string | Promise<string>): Promise<void> {
    const { policy, version } = await this.readPolicy();
    const body = await edit(policy);
    const headers = { "content-type": HUJSON, "if-match": version };
    if (body !== policy) await this.call("POST", "tailnet/-/acl", { body, headers });
  }

  /** Why Tailscale would not take this policy. It says so in a successful answer, where it also puts mere warnings. */
  async refusalOf(body: string): Promise<string | undefined> {
    const response = await this.call("POST", "tailnet/-/acl/validate", {
      body,
      headers: { "content-type": HUJSON },
      allow: 400,
    });
    type Answer = { message?: string; data?: { errors?: string[] }[] | null };
    const { message = "", data } = JSON.parse((await response.text()) || "{}") as Answer;
    const errors = data?.flatMap(({ errors }) => errors ?? []) ?? [];
    const isRefused = errors.length > 0 || (message !== "" && !message.startsWith("warning"));
    return isRefused ? [message, ...errors].join("; ") : undefined;
  }

  /**
   * The policy as it is, and as `up` would write it. If Tailscale takes no test of a tag that has no device yet, our
   * tests are left for later. A test that has found a way through is never left out.
   */
  async planPolicy(settings: PolicySettings): Promise<{ policy: string; merged: string }> {
    const { policy } = await this.readPolicy();
    let merged = mergePolicy(policy, settings);
    let refusal = await this.refusalOf(merged);
    if (refusal && !refusal.includes("want: Drop")) {
      const inUse = (await this.tagged(tagsOf(settings))).flatMap(({ tags }) => tags);
      if (tagsOf(settings).some((tag) => !inUse.includes(tag))) {
        merged = withoutOurTests(merged, settings.name);
        refusal = await this.refusalOf(merged);
      }
    }
    if (!refusal) return { policy, merged };
    throw new Mistakes("Tailscale", [
      `Tailscale would refuse the tailnet's policy with our entries in it: ${refusal}. Put that right under Access controls in its admin console.`,
    ]);
  }
}
