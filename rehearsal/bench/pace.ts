import type { Lab } from "../lab.ts";
import { minutes } from "../progress.ts";
import { times } from "./figures.ts";

/** Sets a first `up` against the edge's own first boot and the installations after it. The office has fewer. */
export async function paceOfUp({ onBox }: Lab, upMs: number): Promise<string> {
  const [status = "", bootEnded, history = ""] = (
    await onBox(
      "edge",
      "cd /run/cloud-init; tr -d '\\n' <status.json; echo; stat -c %Y result.json; tr '\\n' ' ' </var/log/apt/history.log",
    )
  ).split("\n");
  const bootMs = JSON.parse(status).v1["modules-final"].finished * 1000;
  const utc = (date = ""): number => Date.parse(`${date.replace(/ +/, "T")}Z`);
  const packagesMs = [...history.matchAll(/Start-Date: (\S+ +\S+).*?End-Date: (\S+ +\S+)/g)]
    .filter(([, start]) => utc(start) >= Number(bootEnded) * 1000)
    .reduce((sum, [, start, end]) => sum + utc(end) - utc(start), 0);
  const own = `the edge's first boot (${minutes(bootMs)}) and later installations (${minutes(packagesMs)})`;
  return `\`up\` took ${minutes(upMs)}, ${times(upMs, bootMs + packagesMs)} ${own}`;
}
