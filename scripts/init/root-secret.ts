/** The root secret is never shown and never replaced. The owner's copy is written before the config. */

import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Conversation } from "./conversation.ts";
import { textIn } from "./files.ts";
import type { Given } from "./given.ts";
import type { OpenStack } from "./stack.ts";
import { rootSecretFile } from "./values.ts";

function writeCopy(file: string, secret: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, `${secret}\n`, { mode: 0o600, flag: "wx", flush: true });
  } catch (error) {
    throw new Error(`${file} cannot be written (${(error as NodeJS.ErrnoException).code}). Name another file.`);
  }
}

/** The usual file, unless that is there already and the owner does not want its secret. */
async function chooseFile(folder: string, stack: string, talk: Conversation): Promise<string> {
  const parse = (typed: string): string => rootSecretFile(typed, folder);
  let file = parse(`~/doorman-${stack.replace(/.*\//, "")}-root-secret.txt`);
  while (existsSync(file) && !(await talk.confirm(`Use the root secret that is already in ${file}?`)))
    file = await talk.line("Name a new file to have a secret made, or the file that holds your earlier one", parse);
  return file;
}

export async function ensureRootSecret(
  folder: string,
  given: Given,
  stack: OpenStack,
  talk: Conversation,
): Promise<void> {
  const stored = stack.config.values.rootSecret?.trim();
  if (stored && !given.rootSecretFile) return talk.say("The root secret stays as it is.");
  const file = given.rootSecretFile ?? (await chooseFile(folder, given.stack, talk));
  const copied = existsSync(file) ? textIn(file) : undefined;
  if (stored && copied && stored !== copied)
    throw new Error(`${file} holds another root secret than the stack does. Both stay as they are; name a new file.`);
  if (!stored && !copied && stack.wasDeployed)
    throw new Error(
      "This stack has been deployed, and a new root secret would not open its servers. Name your copy with --root-secret-file.",
    );

  const secret = stored ?? copied ?? randomBytes(32).toString("hex");
  if (!copied) writeCopy(file, secret);
  talk.warn(
    `Every key to your servers and backups comes from one root secret. Your copy is ${file}.\n` +
      "Put it in your password manager: nobody can make it again.",
  );
  if (!stored) await stack.config.set("rootSecret", secret);
}
