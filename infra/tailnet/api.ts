import { Api } from "../clouds/api.ts";
import type { Settings } from "../settings/settings.ts";

export type TailscaleAccess = Pick<Settings, "tailscaleApiUrl" | "tailscaleToken">;

export interface Device {
  nodeId: string;
  hostname: string;
  addresses: string[];
  tags?: string[];
}

const HUJSON = "application/hujson";

export class TailscaleApi extends Api {
  constructor({ tailscaleApiUrl, tailscaleToken }: TailscaleAccess) {
    super("tailscaleToken", `${tailscaleApiUrl}/api/v2`, tailscaleToken);
  }

  /** By tag and never by an id that a box reported, or a broken-into edge could have any device removed. */
  async tagged(tags: string[]): Promise<Device[]> {
    const { devices } = await this.get<{ devices: Device[] }>("tailnet/-/devices");
    return devices.filter((device) => device.tags?.some((tag) => tags.includes(tag)));
  }

  remove({ nodeId }: Device): Promise<void> {
    return this.delete(`device/${nodeId}`);
  }

  async readPolicy(): Promise<{ policy: string; version: string }> {
    const response = await this.call("GET", "tailnet/-/acl", { headers: { accept: HUJSON } });
    return { policy: await response.text(), version: response.headers.get("etag") ?? "" };
  }

  /** Fails, rather than overwrite an edit that someone makes at the same moment. */
  async editPolicy(edit: (policy: string) => string): Promise<void> {
    const { policy, version } = await this.readPolicy();
    const headers = { "content-type": HUJSON, "if-match": version };
    await this.call("POST", "tailnet/-/acl", { body: edit(policy), headers });
  }
}
