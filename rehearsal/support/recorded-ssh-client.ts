/** `recorded-ssh-client.ts PORT ARGUMENT...` hands a call of `ssh` to recorded-ssh.ts, and ends as it is told to. */
import { buffer } from "node:stream/consumers";

const [port, ...args] = process.argv.slice(2);
const query = new URLSearchParams(args.map((arg): [string, string] => ["arg", arg]));
const response = await fetch(`http://127.0.0.1:${port}/?${query}`, {
  method: "POST",
  body: await buffer(process.stdin),
});
process[response.ok ? "stdout" : "stderr"].write(Buffer.from(await response.arrayBuffer()));
process.exitCode = Number(response.headers.get("status"));
