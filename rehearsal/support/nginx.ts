/** The real nginx with the edge's configuration, changed only in its paths and ports. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { waitFor } from "../../agent/runtime/time.ts";
import { tar, writeFiles } from "../../infra/boxes/files.ts";
import { PORTS } from "../../infra/boxes/ports.ts";
import { PAGES, packSite, renderNginx, type Site } from "../../infra/services/site/site.ts";
import { freePort, Processes } from "../../scripts/processes.ts";
import { scratch } from "./scratch.ts";

export interface Nginx {
  port: number;
  /** The folder that the edge's job writes the pages to. */
  pages: string;
  /** Runs that job, as it was shipped with the site that is being served. */
  writePages(mirrors: string): void;
  /** Starts nginx on a form of the site, in place of whatever it served. */
  serve(site: Site, form?: "live" | "retired"): Promise<void>;
}

const LAY_OUT = join(import.meta.dirname, "../../infra/boxes/steps/lay-out-site.sh");
const TYPES = ["/etc/nginx", "/opt/homebrew/etc/nginx", "/usr/local/etc/nginx"].map((folder) => `${folder}/mime.types`);
const BUFFERS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

/** Only 127.0.0.1 is believed about who a visitor is, as only Cloudflare is on the edge. */
export async function runNginx(
  hostname: string,
  tls: { key: string; cert: string },
  socketPort: number,
): Promise<Nginx> {
  const [folder, port] = [scratch({ "origin.pem": tls.cert, "origin.key": tls.key }), await freePort()];
  const pages = scratch();
  const writePages = (mirrors: string): void => {
    const input = readFileSync(join(folder, "pages/editions.json"));
    execFileSync(process.execPath, [join(folder, "pages/pages.cjs"), mirrors, pages], { input });
  };
  let processes = new Processes();
  after(() => processes.stop());

  const serve: Nginx["serve"] = async (site, form = "live") => {
    await processes.stop();
    const www = join(scratch({ "site.tar": tar(await packSite(site)) }), "www");
    execFileSync("bash", [LAY_OUT, join(www, "../site.tar"), www]);
    for (const old of ["current", "pages", "chat.conf"]) rmSync(join(folder, old), { force: true });
    symlinkSync(join(www, form), join(folder, "current"));
    symlinkSync(join(www, "pages"), join(folder, "pages"));
    const files = renderNginx(site, hostname, ["127.0.0.1/32"]);
    writeFiles(folder, {
      ...(form === "live" && { "chat.conf": files["chat.conf"].replace(`:${PORTS.socket};`, `:${socketPort};`) }),
      "main/site.conf": files["site.conf"]
        .replaceAll("listen 443", `listen 127.0.0.1:${port}`)
        .replace(/listen \[::\].*/g, "")
        .replace(/\/etc\/nginx\/doorman|\/var\/www\/doorman/g, folder)
        .replace(PAGES, pages),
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
  return { port, pages, writePages, serve };
}
