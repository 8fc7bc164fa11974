import assert from "node:assert/strict";
import { PORTS } from "../../infra/boxes/ports.ts";
import type { Lab } from "../machines/lab.ts";
import { API_KEY } from "../support/stand-ins.ts";
import { onDisk, query } from "./check/probes.ts";
import { bookCall } from "./harness/books.ts";
import { type Drill, note } from "./harness/drill.ts";
import { destroy, doorman, secretsOf, startOver, up, useOneServer } from "./harness/owner.ts";
import { asDoorman, dialling, lines } from "./harness/sandbox.ts";
import { modelAnswers } from "./harness/visitor.ts";

/** What the secretary knows and the doorman must not. The last is in the database. */
async function secretsOfSecretary(lab: Lab): Promise<string[]> {
  const { keys } = await secretsOf(lab);
  const [request] = await query(lab, "SELECT token FROM requests");
  return [API_KEY, "privateNotesCanary", keys.ownerToken, keys.ircPassword("secretary"), String(request?.token)];
}

async function reachesNoSecret(lab: Lab): Promise<void> {
  const secrets = await secretsOfSecretary(lab);
  // Each is spelled apart, or the search would find its own script.
  const pattern = secrets.map((secret) => `${secret.slice(0, 4)}[${secret[4]}]${secret.slice(5)}`).join("|");
  const search = `cd /; { find /etc /home /opt /root /run /srv /tmp /var/{backups,lib,log,tmp,www} /usr/local -type f -readable -print0
    printf '%s\\0' /proc/[0-9]*/{cmdline,environ}; } 2>/dev/null | xargs -0 grep -ahosE '${pattern}' | sort -u`;
  const found = async (output: Promise<string>): Promise<string[]> => lines(await output);
  // What root finds shows that the search can find things.
  assert.deepEqual(await found(lab.onBox("edge", search)), secrets.toSorted());
  assert.deepEqual(await found(asDoorman(lab, search)), []);
  assert.deepEqual(await found(lab.onBox("edge", `runuser -u doorman -- bash <<'END'\n${search}\nEND`)), []);
  note(
    `Root finds all ${secrets.length} of the secretary's secrets. The doorman's user finds none, in its sandbox or outside`,
  );

  const pid = (await lab.onBox("edge", "systemctl show --value --property MainPID secretary")).trim();
  const tries = `for path in /proc/${pid}/{mem,environ,fd/0} /var/lib/secretary/secretary.db /dev/vda; do
      if (: <$path) 2>/dev/null; then echo $path; fi
    done
    kill -0 ${pid} 2>/dev/null && echo signal
    sudo -n true 2>/dev/null && echo sudo
    node -e 'require("net").createServer().on("error", ({ code }) => console.log(code)).listen(0, "127.0.0.1").unref()'`;
  assert.deepEqual(lines(await asDoorman(lab, tries)), ["EPERM"]);
  note("It cannot open the secretary's memory, its database or the disk, nor signal it, nor listen in its place");

  const ports = [...new Set((await lab.onBox("edge", "ss -Hltn")).match(/(?<=:)\d+(?= )/g))];
  const targets = ["127.0.0.1", lab.server("edge").ipv4Address].flatMap((host) =>
    ports.map((port) => `${host}/${port}`),
  );
  assert.deepEqual(
    lines(await asDoorman(lab, dialling(targets))),
    [PORTS.irc, PORTS.secretary].map((port) => `127.0.0.1/${port}`),
  );
  const { keys } = await secretsOf(lab);
  const status = (token: string): string =>
    `curl -s -o /dev/null -w '%{http_code}\\n' -d '{"command":"standing"}' -H 'authorization: Bearer ${token}' http://127.0.0.1:${PORTS.secretary}/owner`;
  assert.equal(await asDoorman(lab, `${status(keys.edgeToken)}; ${status(keys.ownerToken)}`), "401\n200\n");
  note(
    `Of ${targets.length} ports it reaches Ergo's and the secretary's, where its token does not open the owner's route`,
  );
}

export default {
  title: "On one server the doorman's user reaches no secret, and the data outlives a rebuild and a move to two",
  startsOver: true,
  async run(lab, afterwards) {
    const twoServers = async (): Promise<void> => {
      await lab.stack.pulumi("config", "rm", "office");
      await lab.stack.set({ tailscaleToken: lab.tailscale.client.secret });
      await lab.rereadSettings();
    };
    await startOver(lab);
    await useOneServer(lab);
    afterwards(() => lab.stack.set({ tailscaleToken: lab.tailscale.token }));
    afterwards(() => lab.boxes().includes("office") || twoServers());
    await up(lab);
    await modelAnswers(lab);
    await bookCall(lab);
    await reachesNoSecret(lab);

    note(await doorman(lab, "status"));

    const requests = (): Promise<unknown[]> => query(lab, "SELECT * FROM requests");
    const [booked, first] = [await requests(), lab.server("edge")];
    assert.match(await doorman(lab, "rebuild-edge", "--yes"), /Restored.*anthropicKey: revoke/s);
    await lab.rereadSettings();
    assert.notEqual(lab.server("edge").id, first.id);
    assert.deepEqual(await requests(), booked);
    await modelAnswers(lab);
    note("`doorman rebuild-edge` brought the booking to a new server, and named the key to replace");

    const [secrets, edge] = [await secretsOfSecretary(lab), lab.server("edge")];
    assert.deepEqual(await onDisk(lab, "edge", secrets), secrets);
    await destroy(lab);
    assert.deepEqual(await onDisk(lab, "edge", secrets), []);
    note("After a destroy, none of the secrets is anywhere on the edge's disk");

    await twoServers();
    await up(lab);
    await doorman(lab, "restore");
    assert.deepEqual([lab.server("edge").id, lab.boxes(), await requests()], [edge.id, ["edge", "office"], booked]);
    note("The same edge now has an office of its own, joined with an OAuth client, and the office has the booking");
  },
} satisfies Drill;
