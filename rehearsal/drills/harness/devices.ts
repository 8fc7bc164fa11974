import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitFor } from "../../../agent/runtime/time.ts";
import { must } from "../../../scripts/processes.ts";
import type { Lab } from "../../machines/lab.ts";
import { tailnetAddress } from "./boxes.ts";
import type { Afterwards } from "./drill.ts";

export interface Device {
  address: string;
  /** What a port on the tailnet says first. */
  greeting(address: string, port: number): Promise<string>;
}

/** A device of the owner's: a real tailscaled, which passes what reaches it on to the rehearsal's loopback. */
export async function joinDevice(lab: Lab, afterwards: Afterwards, name: string): Promise<Device> {
  // A socket's path must be short.
  const folder = mkdtempSync(join(tmpdir(), "doorman-device-"));
  const socket = `--socket=${join(folder, "socket")}`;
  const flags = [socket, `--statedir=${folder}`, "--tun=userspace-networking", "--no-logs-no-support"];
  const env = { TS_DISABLE_PORTMAPPER: "true", TS_LOGS_DIR: folder };
  const daemon = lab.processes.start(join(lab.folder, `${name}.log`), join(lab.tools, "tailnet/tailscaled"), flags, {
    env,
  });
  const tailscale = (...args: string[]): Promise<string> =>
    must(join(lab.tools, "tailnet/tailscale"), [socket, ...args], { env, timeout: 90_000 });
  const { id, key } = lab.tailscale.keys.add({
    key: `tskey-auth-${randomBytes(16).toString("hex")}`,
    tags: [],
    reusable: false,
    preauthorized: true,
    recreateIfInvalid: "never",
    description: name,
    invalid: false,
  });
  afterwards(async () => {
    await lab.processes.end(daemon);
    rmSync(folder, { recursive: true });
    lab.tailscale.keys.remove(id);
    for (const device of lab.tailscale.devices.all)
      if (device.hostname === name) lab.tailscale.devices.remove(device.id);
  });
  const login = `--login-server=${lab.internet.settings.tailscaleLoginUrl}`;
  await waitFor(`the ${name}`, 120, () =>
    tailscale("up", `--auth-key=${key}`, `--hostname=${name}`, login, "--accept-dns=false"),
  );
  return {
    address: tailnetAddress(lab, name),
    // Its input stays open for a while, because it hangs up as soon as that ends.
    greeting: (address, port) =>
      must(
        "sh",
        ["-c", 'sleep 3 | "$@"', "sh", join(lab.tools, "tailnet/tailscale"), socket, "nc", address, `${port}`],
        {
          timeout: 90_000,
        },
      ),
  };
}
