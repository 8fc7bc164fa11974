/** No Pulumi resource can remove a device. */
import { start } from "../../agent/runtime/program.ts";
import { Refused } from "../clouds/api.ts";
import { type TailscaleAccess, TailscaleApi } from "./api.ts";

export interface Removal extends TailscaleAccess {
  tags: string[];
  /** The addresses of the devices that stay. */
  except: string[];
}

start(async (removal: Removal) => {
  const api = new TailscaleApi(removal);
  const devices = await api.tagged(removal.tags).catch((error) => {
    throw error instanceof Refused
      ? new Error("tailscaleToken has expired. Set a new one, run `pulumi up`, then destroy.")
      : error;
  });
  for (const device of devices) {
    if (!device.addresses.some((address) => removal.except.includes(address))) await api.remove(device);
  }
});
