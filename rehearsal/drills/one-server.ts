import assert from "node:assert/strict";
import { PORTS } from "../../infra/boxes/ports.ts";
import type { Lab } from "../machines/lab.ts";
import { API_KEY } from "../support/stand-ins.ts";
import { query } from "./check/probes.ts";
import { bookCall } from "./harness/books.ts";
import { type Drill, note } from "./harness/drill.ts";
import { doorman, secretsOf } from "./harness/owner.ts";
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
  title: "On one server, the doorman's user reaches no secret, and the owner's commands work",
  needsOneServer: true,
  async run(lab) {
    await modelAnswers(lab);
    await bookCall(lab);
    await reachesNoSecret(lab);
    note(await doorman(lab, "status"));

    const requests = (): Promise<unknown[]> => query(lab, "SELECT * FROM requests");
    const booked = await requests();
    await doorman(lab, "backup");
    await lab.onBox("edge", "systemctl stop secretary; rm /var/lib/secretary/secretary.db*");
    await doorman(lab, "restore");
    assert.deepEqual(await requests(), booked);
    note("A backup brings the booking back into an empty database");
  },
} satisfies Drill;
