/**
 * Run by `pulumi destroy`: no Pulumi resource can remove a device. It goes by tag and not by an id that a box
 * reported, or a broken-into edge could have any of the owner's devices removed.
 */
import { start } from "../../agent/contract/start.ts";

export interface Removal {
  apiUrl: string;
  token: string;
  tags: string[];
}

async function removeDevices({ apiUrl, token, tags }: Removal): Promise<void> {
  const call = async (method: string, path: string): Promise<Response> => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${apiUrl}/api/v2/${path}`, { method, headers, signal: AbortSignal.timeout(60_000) });
    if (response.status === 401)
      throw new Error("tailscaleToken has expired. Set a new one, run `pulumi up`, then destroy.");
    if (!response.ok) throw new Error(`Tailscale answered ${response.status} to ${method} ${path}.`);
    return response;
  };
  const { devices } = (await (await call("GET", "tailnet/-/devices")).json()) as {
    devices: { nodeId: string; tags?: string[] }[];
  };
  for (const device of devices) {
    if (device.tags?.some((tag) => tags.includes(tag))) await call("DELETE", `device/${device.nodeId}`);
  }
}

start(removeDevices);
