import { SOCKET_PATH } from "../../agent/contract/chat.ts";
import { SITE_HEADERS } from "../../web/headers.ts";
import { PROJECTS_PATH } from "../../web/site.ts";
import { shipped } from "../files.ts";
import { PORTS } from "../ports.ts";
import type { Site } from "./assemble.ts";

/** The mirror job writes it, and retiring leaves it. */
export const PROJECTS_FILE = "/var/lib/doorman-site/projects.html";

/** nginx's files by name. `proxies` are the address ranges that are believed about who a visitor is. */
export function renderNginx(
  site: Site,
  hostname: string,
  proxies: string[],
): Record<"site.conf" | "chat.conf", string> {
  const headers = Object.entries(SITE_HEADERS).map(([name, value]) => `add_header ${name} "${value}" always;`);
  return {
    "site.conf": shipped("infra/boxes/nginx/site.conf", {
      SITE_NAME: hostname,
      CLOUDFLARE: proxies.map((range) => `set_real_ip_from ${range};`).join("\n  "),
      HEADERS: headers.join("\n  "),
      EMBED_POLICY: site.policies.embed,
      CHAT_POLICY: site.policies.chat,
      HOME_POLICY: site.policies.home,
      INCLUDES: site.includes ? "on" : "off",
      PROJECTS_PATH,
      PROJECTS_FILE,
    }),
    "chat.conf": shipped("infra/boxes/nginx/chat.conf", { SOCKET_PATH, SOCKET_PORT: PORTS.socket }),
  };
}
