import { printable } from "../../agent/irc/text.ts";
import type { TargetOptions } from "./options.ts";
import { reachSecretary } from "./target.ts";

export async function forget(who: string, options: TargetOptions & { yes?: boolean }): Promise<void> {
  const ask = await reachSecretary(options);
  const { addresses, records, requests } = await ask({ command: "forget", who, really: options.yes === true });
  if (addresses.length === 0) throw new Error(`Nothing is stored about ${who}.`);
  const what = `${records} records and ${requests} requests, from ${printable(addresses.join(", "))}`;
  console.log(
    options.yes
      ? `Erased ${what}. Mail already sent, calendar events and earlier backups still hold what they held.`
      : `This would erase ${what}. Add --yes to do it.`,
  );
}
