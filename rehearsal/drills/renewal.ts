import assert from "node:assert/strict";
import { once } from "node:events";
import { waitFor } from "../../agent/runtime/time.ts";
import { PORTS } from "../../infra/boxes/ports.ts";
import type { Lab } from "../machines/lab.ts";
import { type Drill, note } from "./harness/drill.ts";
import { arrive, dial, isStillConnected } from "./harness/visitor.ts";

const RENEWAL = "/etc/letsencrypt/renewal/irc.conf";

async function servedSerial(lab: Lab): Promise<string> {
  const socket = dial(lab);
  await once(socket, "secureConnect");
  const { serialNumber } = socket.getPeerCertificate();
  socket.destroy();
  return serialNumber;
}

async function port80IsOpen(lab: Lab): Promise<boolean> {
  return /--dport 80 /.test(
    await lab.onBox("edge", "iptables --list-rules; ip6tables --list-rules; cat /etc/ufw/user*.rules"),
  );
}

export default {
  title: "The IRC certificate is renewed, and a renewal fails",
  async run(lab, afterwards) {
    const onEdge = (script: string): Promise<string> => lab.onBox("edge", script);
    const visitor = await arrive(lab, afterwards);
    const first = await servedSerial(lab);
    // This makes it due, so that the timer's own unit does the work.
    afterwards(() => onEdge(`sed -i /^renew_before_expiry/d ${RENEWAL}; systemctl reset-failed`));
    await onEdge(`systemctl is-active certbot.timer; sed -i '1i renew_before_expiry = 20 years' ${RENEWAL}`);

    await onEdge("systemctl start certbot");
    await waitFor("the new certificate", 60, async () => assert.notEqual(await servedSerial(lab), first));
    const second = await servedSerial(lab);
    assert.equal(await port80IsOpen(lab), false);
    note("Ergo serves the new certificate, and port 80 is closed again");

    await lab.machines.withFault("output", [`tcp dport ${PORTS.acme} reject with tcp reset`], async () => {
      const log = await onEdge("systemctl start certbot || journalctl --unit certbot --lines 20");
      assert.match(log, /Some challenges have failed/);
    });
    assert.equal(await port80IsOpen(lab), false);
    note("After a failed challenge, port 80 is closed again");

    await lab.machines.withFault("output", [`tcp dport ${PORTS.acme} drop`], async () => {
      await onEdge(`systemctl start --no-block certbot
        timeout 5m sh -c 'until grep -q -e "--dport 80 " /etc/ufw/user6.rules; do sleep 0.5; done'
        systemctl kill --kill-whom main --signal KILL certbot`);
      await waitFor("certbot's unit to end", 180, () => onEdge("systemctl is-failed certbot"));
    });
    assert.equal(await port80IsOpen(lab), false);
    note("After certbot is killed with port 80 open, it is closed again");

    assert.equal(await servedSerial(lab), second);
    await isStillConnected(visitor);
    note("A visitor stayed connected throughout");
  },
} satisfies Drill;
