import assert from "node:assert/strict";
import { createServer } from "node:net";
import { waitFor } from "../../agent/runtime/time.ts";
import { PORTS } from "../../infra/boxes/ports.ts";
import { listen } from "../../scripts/processes.ts";
import { ADDRESSES } from "../machines/internet/addresses.ts";
import { onBoth } from "../machines/lab.ts";
import { onDisk } from "./check/probes.ts";
import { tailnetAddress } from "./harness/boxes.ts";
import { joinDevice } from "./harness/devices.ts";
import { type Drill, note } from "./harness/drill.ts";
import { secretLine, secretsOf } from "./harness/owner.ts";
import { asDoorman, dialling, lines } from "./harness/sandbox.ts";

export default {
  title: "Root on the edge gets no secret and no other device, and the doorman gets less",
  async run(lab, afterwards) {
    const { given, keys } = await secretsOf(lab);
    const { edge, office } = keys.ssh;
    const secrets = [...given, ...[edge.deploy, office.deploy, office.host].map(secretLine)];
    // What the edge should hold shows that the search can find things.
    const ownSecrets = [keys.edgeToken, secretLine(edge.host)];
    assert.deepEqual(await onDisk(lab, "edge", [...ownSecrets, ...secrets]), ownSecrets);
    note(`None of ${secrets.length} secrets was ever written to the edge's disk`);

    const files = createServer((socket) => socket.on("error", () => {}).end("Private files"));
    const filesPort = await listen(files, 0);
    afterwards(() => files.close());
    const [nas, laptop] = await Promise.all([
      joinDevice(lab, afterwards, "nas"),
      joinDevice(lab, afterwards, "laptop"),
    ]);
    await waitFor("the owner's own way to their device", 120, async () =>
      assert.equal(await laptop.greeting(nas.address, filesPort), "Private files"),
    );
    await waitFor("the edge to learn of it", 120, () =>
      lab.onBox("edge", `tailscale ping --tsmp --c 1 ${nas.address}`),
    );

    // Only a port that something listens on can answer, so those are the ones tried.
    const [edgePorts = [], officePorts = []] = await onBoth(async (role) => [
      ...new Set((await lab.onBox(role, "ss -Hltn")).match(/(?<=:)\d+(?= )/g)),
    ]);
    const at = (host: string, ports: (string | number)[]): string[] => ports.map((port) => `${host}/${port}`);
    const tailnet = [...at(tailnetAddress(lab, "office"), officePorts), ...at(nas.address, [filesPort])];
    const secretary = `${tailnetAddress(lab, "office")}/${PORTS.secretary}`;
    // tailscaled lets every peer through to its own API, whatever the policy says, and decides there what to allow.
    const [peerApi = ""] = /(?<= )100\.[\d.]+:\d+/.exec(await lab.onBox("office", "ss -Hltnp | grep tailscaled")) ?? [];
    assert.deepEqual(lines(await lab.onBox("edge", dialling(tailnet))), [secretary, peerApi.replace(":", "/")].sort());
    assert.match(await lab.onBox("edge", `curl -sS --include --max-time 60 http://${peerApi}/v0/env`), /^HTTP\S+ 403/);
    note(
      `As root, of ${tailnet.length} listening ports on the office and on a device of the owner's, only the secretary's and tailscaled's own answer`,
    );

    const elsewhere = [
      ...["127.0.0.1", tailnetAddress(lab, "edge"), lab.server("edge").ipv4Address].flatMap((host) =>
        at(host, edgePorts),
      ),
      ...at("127.0.0.53", [53]),
      ...at(ADDRESSES.services, [53]),
      ...at(lab.server("office").ipv4Address, [lab.connection("office").port]),
    ];
    const reached = lines(await asDoorman(lab, dialling([...tailnet, ...elsewhere])));
    assert.deepEqual(reached, [secretary, `127.0.0.1/${PORTS.irc}`].sort());
    note(`As the doorman, of ${tailnet.length + elsewhere.length} ports, only Ergo's and the secretary's answer`);

    const survey = `find / \\( -path /proc -o -path /sys \\) -prune -o \\( -type d -o -type f \\) -writable -print -prune
      find /etc/doorman /etc/letsencrypt /etc/nginx /etc/ssh /var/lib/{cloud,ergochat,tailscale} -type f -readable \\
        -exec grep -lE 'PRIVATE KEY|privkey:|password":|${keys.edgeToken}' {} +
      findmnt --noheadings --output FSROOT --target /tmp | tail -n 1 | grep -v systemd-private
      findmnt --noheadings --output FSROOT --target /var/tmp | tail -n 1 | grep -v systemd-private`;
    assert.deepEqual(lines(await asDoorman(lab, survey)), ["/tmp", "/var/lib/doorman", "/var/tmp"]);
    note("It can write only to its own folder and its private /tmp, and can read no key");
  },
} satisfies Drill;
