/** Starts the rehearsal in network and mount namespaces of its own, which go when it does. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { listen } from "../scripts/processes.ts";
import { choices } from "./choices.ts";
import { checkOut, LAST_RELEASE } from "./support/checkout.ts";

// There is no way out of the namespace, so the last release gets its packages here.
const needsRelease = choices.drill?.some((name) => name === "all" || name === "from-release");
if (needsRelease) process.env.DOORMAN_LAST_RELEASE = await checkOut(LAST_RELEASE);

const namespaces = ["--net", "--mount", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
const inside = spawn("unshare", [...namespaces, process.execPath, join(import.meta.dirname, "inside.ts")], {
  stdio: ["inherit", "inherit", "inherit", "ipc"],
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => inside.kill(signal));

// A socket stays in the namespace where it was made, so this one lets the user's browser look in.
const window = createServer();
await listen(window, 0);
inside.send(choices, window, () => window.close());

const [status] = await once(inside, "exit");
process.exit(status ?? 1);
