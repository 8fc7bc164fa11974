/** What can be told of a stack from the project's files, without its backend or its passphrase. */
import { join } from "node:path";
import { z } from "zod";
import { PLACEHOLDER } from "../../infra/plan.ts";
import { yamlIn } from "./project.ts";

const Contents = z.object({
  encryptionsalt: z.string().optional(),
  secretsprovider: z.string().optional(),
  config: z.record(z.string(), z.unknown()).nullish(),
});

export interface StackFile {
  path: string;
  /** The one that Pulumi itself would use here, unless it falls back on the last `pulumi login`. */
  backend: string | undefined;
  /** Once there is one it must stay: no other could read the secrets. */
  secretsProvider: string | undefined;
  holdsSecrets: boolean;
  has(setting: string): boolean;
  /** A setting's text, unless it is encrypted. */
  plain(setting: string): string | undefined;
}

export function readStackFile(folder: string, stack: string): StackFile {
  const path = join(folder, `Pulumi.${stack.replace(/.*\//, "")}.yaml`);
  const { data } = Contents.safeParse(yamlIn(path).toJS() ?? {});
  if (!data) throw new Error(`${path} is not a stack's config. Correct it, then run this again.`);
  const config = data.config ?? {};
  const has = (setting: string): boolean => ![PLACEHOLDER, ""].includes(String(config[`doorman:${setting}`] ?? ""));
  const holdsSecrets = JSON.stringify(config).includes('{"secure":');
  const recorded = yamlIn(join(folder, "Pulumi.yaml")).getIn(["backend", "url"]) as string | undefined;
  return {
    path,
    backend: process.env.PULUMI_BACKEND_URL || recorded,
    secretsProvider: data.encryptionsalt
      ? "passphrase"
      : (data.secretsprovider ?? (holdsSecrets ? "cloud" : undefined)),
    holdsSecrets,
    has,
    plain(setting) {
      const value = config[`doorman:${setting}`];
      return has(setting) && typeof value === "string" ? value : undefined;
    },
  };
}
