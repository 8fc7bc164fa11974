import { printable } from "../../agent/irc/text.ts";
import { describeSlot } from "../../agent/secretary/calendar/slots.ts";
import { terminalJson } from "../json.ts";
import type { TargetOptions } from "./options.ts";
import { reachSecretary } from "./target.ts";

export async function bookings(
  action: "list" | "approve" | "decline",
  number: string | undefined,
  options: TargetOptions & { json?: boolean },
): Promise<void> {
  if (action !== "list" && !/^#?\d{1,9}$/.test(number ?? ""))
    throw new Error(`Give the request's number, as in: doorman bookings ${action} 1`);
  const ask = await reachSecretary(options);
  if (action !== "list") {
    const { done, message } = await ask({ command: action, id: Number(number?.replace("#", "")) });
    if (!done) throw new Error(message);
    return console.log(message);
  }
  const { zone, requests } = await ask({ command: "requests" });
  if (options.json) return console.log(terminalJson(requests));
  if (requests.length === 0) console.log("Nobody has asked for a call or left a message.");
  for (const { id, state, createdAt, name, email, text, call } of requests) {
    const when = call ? describeSlot(call.slot, zone) : new Date(createdAt).toUTCString();
    // A visitor's words must not drive the owner's terminal.
    console.log(`${id}  ${state.padEnd(8)}  ${when}  ${printable(`${name} <${email}>`)}`);
    if (text) console.log(`   ${printable(text)}`);
  }
}
