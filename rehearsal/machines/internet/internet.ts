import { createReadStream } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { createServer as createTlsServer, get } from "node:https";
import { join, normalize } from "node:path";
import { text } from "node:stream/consumers";
import { waitFor } from "../../../agent/runtime/time.ts";
import { writeFiles } from "../../../infra/boxes/files.ts";
import { listen, must, type Processes } from "../../../scripts/processes.ts";
import { type Cloudflare, ZONE } from "../../providers/cloudflare.ts";
import { ScriptedModel } from "../../support/scripted-model.ts";
import { API_KEY, type StandIns } from "../../support/stand-ins.ts";
import { ADDRESSES, SERVICES_DOMAIN, VISITORS } from "./addresses.ts";
import { Authority } from "./authority.ts";
import { CloudflareProxy } from "./proxy.ts";

/** Publishes the Cloudflare stand-in's records, a proxied one as the proxy's address, and makes this namespace use them. */
export async function startDns(folder: string, cloudflare: Cloudflare, processes: Processes): Promise<void> {
  writeFiles(folder, { hosts: "", "resolv.conf": `nameserver ${ADDRESSES.services}\n` });
  const dnsmasq = processes.start(join(folder, "dnsmasq.log"), "dnsmasq", [
    ...["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/", "--bind-interfaces"],
    `--listen-address=${ADDRESSES.services}`,
    `--address=/${SERVICES_DOMAIN}/${ADDRESSES.services}`,
    `--addn-hosts=${join(folder, "hosts")}`,
  ]);
  cloudflare.onRecordsChanged = () => {
    const lines = cloudflare.records.all.map(
      ({ name, content, proxied }) => `${proxied ? ADDRESSES.cloudflare : content} ${name}\n`,
    );
    writeFiles(folder, { hosts: [...new Set(lines)].join("") });
    process.kill(dnsmasq.pid as number, "SIGHUP");
  };
  await must("mount", ["--bind", join(folder, "resolv.conf"), "/etc/resolv.conf"]);
}

/** Runs pebble, Let's Encrypt's test server, which really fetches each challenge. Gives the root of what it issues. */
export async function startAcme(
  folder: string,
  authority: Authority,
  processes: Processes,
): Promise<{ directory: string; root: string }> {
  const host = `acme.${SERVICES_DOMAIN}`;
  const { key, cert } = authority.issue(host);
  const pebble = {
    listenAddress: `${ADDRESSES.services}:14000`,
    managementListenAddress: `${ADDRESSES.services}:15000`,
    certificate: "pebble.pem",
    privateKey: "pebble.key",
    httpPort: 80,
    tlsPort: 443,
  };
  writeFiles(folder, { "pebble.pem": cert, "pebble.key": key, "pebble.json": JSON.stringify({ pebble }) });
  // Left to itself, pebble sleeps, fails and skips challenges at random.
  const env = { PATH: process.env.PATH, PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0", PEBBLE_AUTHZREUSE: "0" };
  processes.start(join(folder, "pebble.log"), "pebble", ["-config", "pebble.json"], { cwd: folder, env });
  const fetchRoot = (): Promise<string> =>
    new Promise((resolve, reject) => {
      get(`https://${host}:15000/roots/0`, { ca: authority.certificate }, (reply) => resolve(text(reply))).on(
        "error",
        reject,
      );
    });
  return { directory: `https://${host}:14000/dir`, root: await waitFor("pebble", 60, fetchRoot) };
}

export interface Internet {
  model: ScriptedModel;
  proxy: CloudflareProxy;
  /** Issues certificates that the boxes trust. */
  authority: Authority;
  /** Stand in for the public roots: one for the services and the proxy, and pebble's. */
  roots: { web: string; acme: string };
  debianMirror: string;
  /** The settings that point a deployment here. */
  settings: Record<string, string>;
}

/** Fails the first download of Tailscale, as a mirror does in the middle of a sync. apt does not try again by itself. */
function packageServer(folder: string): RequestListener {
  let downloads = 0;
  return (request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", "http://host").pathname);
    if (/^\/tailscale\/.*\.deb$/.test(path) && downloads++ === 0) return void response.writeHead(404).end();
    const file = createReadStream(join(folder, normalize(path)));
    file.on("error", () => response.writeHead(404).end()).pipe(response);
  };
}

/** Everything that the boxes call, inside this process's network namespace, which has no route out. */
export async function startInternet(
  folder: string,
  tools: string,
  standIns: StandIns,
  processes: Processes,
): Promise<Internet> {
  const addresses = [...Object.values(ADDRESSES), VISITORS].map((address) => `address add ${address} dev lo\n`);
  // Otherwise a visitor here would seem to come from the address that it calls, which is Cloudflare's.
  const visitors = `route replace local ${ADDRESSES.cloudflare} dev lo table local src ${ADDRESSES.services}\n`;
  await must("ip", ["-batch", "-"], { stdin: addresses.join("") + visitors });
  await must("sysctl", ["net.ipv4.ip_forward=1", "net.ipv6.conf.all.forwarding=1"]);
  await startDns(folder, standIns.cloudflare, processes);

  const authority = new Authority(join(folder, "web-ca"), "Rehearsal Web CA");
  const serve = async (name: string, listener: RequestListener): Promise<string> => {
    const host = `${name}.${SERVICES_DOMAIN}`;
    // Node would hang up after 5 s, when an emulated machine is still reading what it asked for.
    const server = createTlsServer({ ...authority.issue(host), keepAliveTimeout: 75_000 }, listener);
    return `https://${host}:${await listen(server, 0, ADDRESSES.services)}`;
  };
  const model = new ScriptedModel(API_KEY);
  const packages = await serve("packages", packageServer(join(folder, "packages")));
  const acme = await startAcme(folder, authority, processes);

  const proxy = new CloudflareProxy(standIns.cloudflare);
  // Like the free certificate, this covers the apex and one level below it.
  await listen(
    proxy.attach(createTlsServer(authority.issue(ZONE.name, `*.${ZONE.name}`)), true),
    443,
    ADDRESSES.cloudflare,
  );
  await listen(proxy.attach(createServer(), false), 80, ADDRESSES.cloudflare);

  const control = `${ADDRESSES.services}:8080`;
  const flags = ["-listen", control, "-stand-in", standIns.settings.tailscaleApiUrl];
  processes.start(join(folder, "tailnet.log"), join(tools, "tailnet/control"), flags);

  return {
    model,
    proxy,
    authority,
    roots: { web: authority.certificate, acme: acme.root },
    debianMirror: `${packages}/debian`,
    settings: {
      modelUrl: await serve("model", model.listener),
      acmeDirectory: acme.directory,
      tailscaleLoginUrl: `http://${control}`,
      tailscalePackagesUrl: `${packages}/tailscale`,
    },
  };
}
