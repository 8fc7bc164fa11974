import type { Role } from "../../infra/keys.ts";
import type { Lab } from "../lab.ts";
import { run } from "../run.ts";

/** Those of the texts that the box has ever written to its disk, deleted files included. */
export async function onDisk(lab: Lab, role: Role, texts: string[]): Promise<string[]> {
  await lab.onBox(role, "sync");
  const { stdout } = await run("grep", ["-aoF", "-f", "-", lab.machines.diskOf(lab.server(role))], {
    stdin: texts.join("\n"),
  });
  return texts.filter((text) => stdout.includes(text));
}
