import { z } from "zod";
import { SECRET_SETTINGS } from "../../infra/settings.ts";

const NAMESPACE = "doorman:";
const Entries = z.record(z.string(), z.object({ value: z.string().optional(), secret: z.boolean().optional() }));

export interface ShownConfig {
  given: Record<string, string>;
  /** The secrets that the stack's file holds unencrypted. */
  exposed: string[];
}

/** Our settings, from what `pulumi config --show-secrets --json` prints. */
export function parseConfig(json: string): ShownConfig {
  const entries = Entries.parse(JSON.parse(json));
  const ours = Object.entries(entries).flatMap(([key, { value }]) =>
    key.startsWith(NAMESPACE) && value !== undefined ? [[key.slice(NAMESPACE.length), value]] : [],
  );
  return {
    given: Object.fromEntries(ours),
    exposed: SECRET_SETTINGS.filter((key) => entries[NAMESPACE + key]?.secret === false),
  };
}
