import { deriveKeys, type Keys } from "../keys.ts";
import { settingsOf } from "../plan.ts";
import type { Settings } from "../settings.ts";

/** What the rules know of the stack that they judge. */
export interface Deployment {
  settings: Settings;
  keys: Keys;
}

export function deploymentOf(config: Record<string, string>, project: string, stack: string): Deployment {
  const given = Object.entries(config)
    .filter(([key]) => key.startsWith(`${project}:`))
    .map(([key, value]) => [key.slice(project.length + 1), value]);
  const settings = settingsOf(Object.fromEntries(given), { name: stack, projectFolder: ".", exposed: [] });
  return { settings, keys: deriveKeys(settings.rootSecret, settings.edgeGeneration) };
}
