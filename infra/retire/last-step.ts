/**
 * Run by `pulumi destroy`: a last command on a box. The command provider's own way would fail for ever on a server that
 * was deleted by hand, and cannot bring a backup home.
 */
import { explain, start } from "../../agent/runtime/program.ts";
import { type Login, runOn, Unreachable } from "../boxes/ssh.ts";
import { type HetznerAccess, HetznerApi } from "../hetzner/api.ts";
import type { ArchiveKey } from "./archive.ts";
import { saveBackup } from "./backups.ts";

export type Task = { command: string } & ({ stdin: string } | { backup: ArchiveKey & { name: string } });

export interface LastStep {
  login: Login;
  /** A machine of the owner's has none. */
  server: (HetznerAccess & { id: string }) | undefined;
  task: Task;
}

const OVERRIDE = "DOORMAN_SKIP_BACKUP=1 pulumi destroy";
const overridden = process.env.DOORMAN_SKIP_BACKUP === "1";

/** Only Hetzner's word counts. A server that does not answer may still hold the data. */
async function isGone({ server }: LastStep): Promise<boolean> {
  return Boolean(server && !(await new HetznerApi(server).hasServer(server.id).catch(() => true)));
}

async function backUp(office: Login, command: string, backup: ArchiveKey & { name: string }): Promise<string> {
  if (overridden) return "The office's data is not saved, as you asked.";
  try {
    const path = await saveBackup({ ...backup, office, command });
    return path ? `The office's data is saved in ${path}.` : "The office has no data to save.";
  } catch (error) {
    throw new Error(
      `The office's data could not be saved, so the destroy stops here: ${explain(error)}\n` +
        `Put that right and destroy again or, to give the data up, run: ${OVERRIDE}`,
    );
  }
}

async function carryOut(step: LastStep): Promise<string> {
  const { login, server, task } = step;
  if (await isGone(step))
    return `The server at ${login.host} is already gone. If the destroy stops at it, add --refresh.`;
  if ("backup" in task) return backUp(login, task.command, task.backup);
  try {
    return String(await runOn(login, task.command, task.stdin));
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    if (!server && overridden) return `${login.host} does not answer, so the secretary and its keys stay on it.`;
    const otherwise = server ? "delete it in Hetzner's console first" : `if it is gone for good, run: ${OVERRIDE}`;
    throw new Error(`${error.message}\nGet the machine running and destroy again or ${otherwise}`);
  }
}

start(async (step: LastStep) => console.log(await carryOut(step)));
