/** Starts the rehearsal in network and mount namespaces of its own, which go when it does. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { Command } from "commander";
import { listen } from "../scripts/demo/listening.ts";

const { check } = new Command("npm run rehearse --")
  .description("Deploy with the real Pulumi engine onto two virtual machines, and leave the system up until Ctrl-C.")
  .option("--check", "test the system, retire it, and exit 0 only if all is well")
  .parse()
  .opts<{ check?: true }>();

const namespaces = ["--net", "--mount", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
const inside = spawn("unshare", [...namespaces, process.execPath, join(import.meta.dirname, "inside.ts")], {
  stdio: ["ignore", "inherit", "inherit", "ipc"],
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => inside.kill(signal));

// A socket stays in the namespace where it was made, so this one lets the user's browser look in.
const window = createServer();
await listen(window, 0);
inside.send({ check }, window, () => window.close());

const [status] = await once(inside, "exit");
process.exit(status ?? 1);
