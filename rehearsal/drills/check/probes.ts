/** Ways to look at a deployment, from outside and on its boxes. */
import { connect } from "node:net";
import { join } from "node:path";
import { writeFiles } from "../../../infra/boxes/files.ts";
import type { Role } from "../../../infra/settings/keys.ts";
import { must, run } from "../../../scripts/processes.ts";
import type { Lab } from "../../machines/lab.ts";

const PATIENCE_MS = 10_000;

/** Those of the ports that accept a connection from the given address. */
export async function answering(host: string, ports: number[], localAddress: string): Promise<number[]> {
  const attempt = (port: number): Promise<number[]> =>
    new Promise((resolve) => {
      const socket = connect({ host, port, localAddress, timeout: PATIENCE_MS });
      const end = (result: number[]) => (): void => {
        socket.destroy();
        resolve(result);
      };
      socket
        .on("connect", end([port]))
        .on("timeout", end([]))
        .on("error", end([]));
    });
  return (await Promise.all([...new Set(ports)].map(attempt))).flat().sort((a, b) => a - b);
}

/** Those of the texts that the box has ever written to its disk, deleted files included. */
export async function onDisk(lab: Lab, role: Role, texts: string[]): Promise<string[]> {
  await lab.onBox(role, "sync");
  const { stdout } = await run("grep", ["-aoF", "-f", "-", lab.machines.diskOf(lab.server(role))], {
    stdin: texts.join("\n"),
  });
  return texts.filter((text) => stdout.includes(text));
}

/** Reads the office's database, as its own user so that no file of root's is left beside it. */
export async function query(lab: Lab, sql: string): Promise<Record<string, unknown>[]> {
  const read = `import json, sqlite3
store = sqlite3.connect("file:/var/lib/secretary/secretary.db?mode=ro", uri=True)
store.row_factory = sqlite3.Row
print(json.dumps([dict(row) for row in store.execute(${JSON.stringify(sql)})]))`;
  return JSON.parse(await lab.onBox("office", `runuser -u secretary -- python3 -I - <<'END'\n${read}\nEND`));
}

/** A path of the site, through Cloudflare. */
export function served({ folder, internet, site }: Lab, path: string, ...flags: string[]): Promise<string> {
  writeFiles(folder, { "web-root.pem": internet.roots.web });
  const trust = ["--cacert", join(folder, "web-root.pem")];
  return must("curl", ["-qfsS", "--noproxy", "*", "--max-time", "120", ...trust, ...flags, site + path]);
}

export function homePage(lab: Lab): Promise<string> {
  return served(lab, "/");
}
