import assert from "node:assert/strict";
import { join } from "node:path";
import { must } from "../../scripts/processes.ts";
import { onBoth } from "../machines/lab.ts";
import { restartedBy } from "./harness/boxes.ts";
import { type Drill, note } from "./harness/drill.ts";

/** What the daily timers start, with their memory of today's run wiped. */
const DAILY_RUN = `systemctl is-active apt-daily.timer apt-daily-upgrade.timer
rm -f /var/lib/apt/periodic/*
systemctl start apt-daily.service
systemctl start apt-daily-upgrade.service`;

export default {
  title: "Patches install themselves, and logs are bounded",
  async run(lab, afterwards) {
    const onEdge = (script: string): Promise<string> => lab.onBox("edge", script);
    const onEach = (script: string): Promise<string[]> => onBoth((role) => lab.onBox(role, script));
    const versions = async (): Promise<string[]> =>
      (await onEach("dpkg-query --show libuv1t64 tailscale")).join("").trim().split("\n");
    const before = await versions();
    const publish = join(import.meta.dirname, "../machines/internet/publish.sh");
    await must(publish, [join(lab.folder, "packages/debian"), "libuv1t64"]);
    await must(publish, [join(lab.folder, "packages/tailscale"), "tailscale"]);
    // A new kernel's package runs this hook. Installing one would take many minutes, and the machines boot their own.
    afterwards(() => onEach("shutdown -c; rm -f /run/reboot-required*"));
    await onEach("DPKG_MAINTSCRIPT_PACKAGE=linux-image /etc/kernel/postinst.d/unattended-upgrades");

    const restarted = await restartedBy(lab, () => onEach(DAILY_RUN));
    for (const [index, version] of (await versions()).entries()) assert.notEqual(version, before[index]);
    assert.deepEqual(restarted, ["edge doorman", "edge tailscaled", "office secretary", "office tailscaled"]);
    note("Tailscale and a library of Node's were patched. tailscaled and the agents restarted, and nothing else");

    for (const scheduled of await onEach("cat /run/systemd/shutdown/scheduled")) {
      const [, microseconds] = /USEC=(\d+).*MODE=reboot/s.exec(scheduled) ?? [];
      assert.match(new Date(Number(microseconds) / 1000).toISOString(), /T04:00/);
    }
    note("A reboot is set for 04:00 UTC");

    for (const line of await onEach("journalctl --unit systemd-journald --grep 'System Journal' --lines 1"))
      assert.match(line, /max 200(\.0)?M/);
    await onEach("systemctl is-enabled logrotate.timer; logrotate --debug /etc/logrotate.conf");
    // nginx's own files are rotated by age alone, so nothing that a stranger does may go into them.
    const sizes = "stat --format %s /var/log/nginx/*.log";
    const flood = `curl -sk --resolve '*:443:127.0.0.1' '${lab.site}/missing-[1-100]' https://other.test/ >/dev/null || true`;
    assert.equal(await onEdge(sizes), await onEdge(`${flood}; ${sizes}`));
    note("The journal is held to 200 MB, other logs are rotated, and a flood adds nothing to nginx's");
  },
} satisfies Drill;
