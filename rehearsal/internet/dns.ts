import { join } from "node:path";
import { writeFiles } from "../../infra/files.ts";
import type { Processes } from "../../scripts/demo/processes.ts";
import type { Cloudflare } from "../providers/cloudflare.ts";
import { must } from "../run.ts";
import { ADDRESSES, SERVICES_DOMAIN } from "./addresses.ts";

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
