/** The real nginx with the edge's configuration, changed only in its paths and ports. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { tar, writeFiles } from "../infra/files.ts";
import { PORTS } from "../infra/ports.ts";
import type { Site } from "../infra/site/assemble.ts";
import { PROJECTS_FILE, renderNginx } from "../infra/site/nginx.ts";
import { packSite } from "../infra/site/release.ts";
import { waitFor } from "../infra/waiting.ts";
import { freePort } from "../scripts/demo/listening.ts";
import { Processes } from "../scripts/demo/processes.ts";
import { scratch } from "./scratch.ts";

export interface Nginx {
  port: number;
  projectsFile: string;
  /** Starts nginx on a form of the site, in place of whatever it served. */
  serve(site: Site, form?: "live" | "retired"): Promise<void>;
}

const LAY_OUT = join(import.meta.dirname, "../infra/boxes/steps/lay-out-site.sh");
const TYPES = ["/etc/nginx", "/opt/homebrew/etc/nginx", "/usr/local/etc/nginx"].map((folder) => `${folder}/mime.types`);
const BUFFERS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

/** Only 127.0.0.1 is believed about who a visitor is, as only Cloudflare is on the edge. */
export async function runNginx(
  hostname: string,
  tls: { key: string; cert: string },
  socketPort: number,
): Promise<Nginx> {
  const [folder, port] = [scratch({ "origin.pem": tls.cert, "origin.key": tls.key }), await freePort()];
  const projectsFile = join(folder, "projects.html");
  let processes = new Processes();
  after(() => processes.stop());

  const serve: Nginx["serve"] = async (site, form = "live") => {
    await processes.stop();
    const www = join(scratch({ "site.tar": tar(packSite(site)) }), "www");
    execFileSync("bash", [LAY_OUT, join(www, "../site.tar"), www]);
    for (const old of ["current", "chat.conf"]) rmSync(join(folder, old), { force: true });
    symlinkSync(join(www, form), join(folder, "current"));
    const files = renderNginx(site, hostname, ["127.0.0.1/32"]);
    writeFiles(folder, {
      ...(form === "live" && { "chat.conf": files["chat.conf"].replace(`:${PORTS.socket};`, `:${socketPort};`) }),
      "main/site.conf": files["site.conf"]
        .replaceAll("listen 443", `listen 127.0.0.1:${port}`)
        .replace(/listen \[::\].*/g, "")
        .replace(/\/etc\/nginx\/doorman|\/var\/www\/doorman/g, folder)
        .replace(PROJECTS_FILE, projectsFile),
      "main/nginx.conf": `daemon off; pid nginx.pid; ${userInfo().uid === 0 ? "user root;" : ""} events {}
        http { include ${TYPES.find(existsSync)}; default_type application/octet-stream; access_log off;
        ${BUFFERS.map((kind) => `${kind}_temp_path ${kind};`).join(" ")} include site.conf; }`,
    });
    processes = new Processes();
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    processes.start(join(folder, "nginx.log"), "nginx", ["-e", "stderr", "-p", folder, "-c", "main/nginx.conf"], {
      env,
    });
    const knock = async (): Promise<void> => {
      const socket = connect(port, "127.0.0.1");
      await once(socket, "connect");
      socket.destroy();
    };
    await Promise.race([processes.failure, waitFor("nginx", 30, knock)]);
  };
  return { port, projectsFile, serve };
}
