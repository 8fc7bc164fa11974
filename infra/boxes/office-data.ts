import { shellQuoted, shipped } from "../files.ts";

/** The command that takes the secretary's data out of the office, or puts it back. */
export function officeData(...args: ["snapshot"] | ["restore", ...day: string[]]): string {
  const script = shipped("infra/boxes/office-data.sh").replace(/^ *#.*\n/gm, "");
  return `sudo -n sh -c ${[script, "sh", ...args].map(shellQuoted).join(" ")}`;
}
