import assert from "node:assert/strict";
import { PORTS } from "../../infra/boxes/ports.ts";
import { runOn } from "../../infra/boxes/ssh.ts";
import { deriveKeys } from "../../infra/settings/keys.ts";
import { query } from "./check/probes.ts";
import { type Drill, note } from "./harness/drill.ts";
import { doorman } from "./harness/owner.ts";
import { dial, modelAnswers } from "./harness/visitor.ts";

/** Logs in with SASL, and gives the number of Ergo's verdict: 903 for yes and 904 for no. */
async function ircVerdict(socket: ReturnType<typeof dial>, account: string, password: string): Promise<string> {
  const plain = Buffer.from(`\0${account}\0${password}`).toString("base64");
  socket.write(`CAP REQ :sasl\r\nAUTHENTICATE PLAIN\r\nAUTHENTICATE ${plain}\r\n`);
  let heard = "";
  for await (const text of socket.setEncoding("utf8")) {
    heard += text;
    const verdict = /^\S+ (90[34]) /m.exec(heard)?.[1];
    if (verdict) return verdict;
  }
  return heard;
}

export default {
  title: "`doorman rebuild-edge` makes a new edge, where nothing that the old one knew works",
  async run(lab, afterwards) {
    afterwards(() => lab.rereadSettings());
    const generation = Number((await lab.rereadSettings()).edgeGeneration ?? 1);
    const old = deriveKeys(lab.settings.rootSecret, generation);
    const current = deriveKeys(lab.settings.rootSecret, generation + 1);
    const [edge, office] = [lab.server("edge"), lab.server("office")];
    const [devices, certificates] = [lab.tailscale.devices.all, lab.cloudflare.certificates.all];
    const originKey = (): Promise<string> => lab.onBox("edge", "sha256sum /etc/nginx/doorman/origin.key");
    const oldOriginKey = await originKey();
    await modelAnswers(lab);
    const calls = await query(lab, "SELECT id, at FROM calls");

    await doorman(lab, "rebuild-edge", "--yes");
    await lab.rereadSettings();
    assert.notDeepEqual(lab.server("edge"), edge);
    assert.deepEqual([lab.server("edge").ipv4Address, lab.server("office")], [edge.ipv4Address, office]);
    assert.deepEqual((await query(lab, "SELECT id, at FROM calls")).slice(0, calls.length), calls);
    note("The address is the same, and the office has its server and its data");

    const login = { ...lab.connection("edge"), hostKey: current.ssh.edge.host.publicKey };
    await assert.rejects(
      runOn({ ...login, hostKey: old.ssh.edge.host.publicKey }, "true"),
      /Host key verification failed/,
    );
    await assert.rejects(runOn({ ...login, privateKey: old.ssh.edge.deploy.privateKey }, "true"), /Permission denied/);
    note("The old host key and deploy key fail");

    const secretary = `http://${(await lab.onBox("office", "tailscale ip -4")).trim()}:${PORTS.secretary}/health`;
    const status = (token: string): Promise<string> =>
      lab.onBox(
        "edge",
        `curl -s -o /dev/null -w '%{http_code}' -H @- ${secretary} <<<'authorization: Bearer ${token}'`,
      );
    assert.deepEqual([await status(old.edgeToken), await status(current.edgeToken)], ["401", "200"]);
    assert.equal(await ircVerdict(dial(lab), "owner", old.ircPassword("owner")), "904");
    assert.equal(await ircVerdict(dial(lab), "owner", current.ircPassword("owner")), "903");
    note("The old token and IRC password fail, and the new ones work");

    const gone = devices.filter(({ id }) => !lab.tailscale.devices.find(id));
    assert.deepEqual(
      gone.map(({ hostname }) => hostname),
      [edge.name],
    );
    const peers = await lab.onBox("office", "tailscale status");
    for (const { address } of gone) assert.ok(!peers.includes(`${address} `), peers);
    assert.deepEqual(
      certificates.filter(({ id }) => lab.cloudflare.certificates.find(id)),
      [],
    );
    assert.notEqual(await originKey(), oldOriginKey);
    note("The office no longer knows the old tailnet device, and the old origin certificate is revoked");
  },
} satisfies Drill;
