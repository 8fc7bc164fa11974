import { deriveKeys, type Keys } from "../../../infra/keys.ts";
import { SECRET_SETTINGS } from "../../../infra/settings.ts";
import type { SshKey } from "../../../infra/ssh-key.ts";
import type { Lab } from "../../lab.ts";

/** The line of a private key's file that holds its secret bytes. */
export function secretLine({ privateKey }: SshKey): string {
  return privateKey.replace(/-----.*|\n/g, "").slice(216, 256);
}

/** The stack's secret settings, and the keys that it derives. */
export async function secretsOf(lab: Lab): Promise<{ given: string[]; keys: Keys }> {
  const settings = await lab.rereadSettings();
  return {
    given: SECRET_SETTINGS.flatMap((name) => settings[name] ?? []),
    keys: deriveKeys(lab.settings.rootSecret, Number(settings.edgeGeneration ?? 1)),
  };
}
