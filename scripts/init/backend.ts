/** Pulumi's two choices: where the state is kept, and what encrypts the secrets. */
import { homedir } from "node:os";
import type { Conversation } from "./conversation.ts";
import { pathOf } from "./files.ts";

const PULUMI_CLOUD = "https://api.pulumi.com";

export function isCloud(backend: string): boolean {
  return /^https?:/.test(backend);
}

export function backendUrl(typed: string): string {
  const url = typed.trim();
  // Where `pulumi login --local` keeps it, under .pulumi. A folder in the project would go with `git clean`.
  if (url === "local") return `file://${homedir()}`;
  if (url === "cloud") return PULUMI_CLOUD;
  if (/^file:\/\/./.test(url)) return `file://${pathOf(url.slice("file://".length))}`;
  if (!/^(https?|s3|gs|azblob|postgres):\/\/./.test(url) || !URL.canParse(url))
    throw new Error("Give local, cloud, or a URL that starts with file://, s3://, gs://, azblob:// or https://.");
  if (new URL(url).password) throw new Error("Pulumi.yaml would show its password. Set PULUMI_BACKEND_URL instead.");
  return url;
}

export function secretsProvider(typed: string): string {
  const given = typed.trim();
  if (/^(passphrase|cloud|(awskms|azurekeyvault|gcpkms|hashivault):\/\/.+)$/.test(given)) return given;
  throw new Error("Give passphrase, cloud, or a URL: awskms://, azurekeyvault://, gcpkms:// or hashivault://.");
}

export function askForNewPassphrase(talk: Conversation): Promise<string> {
  const long = (typed: string): string => {
    if (typed.length < 12) throw new Error("Use at least 12 characters.");
    if (typed !== typed.trim()) throw new Error("Leave out the space at its start or end.");
    return typed;
  };
  return talk.secret("Choose a passphrase, and keep it: it cannot be reset", long).then(async (first) => {
    if (first === (await talk.secret("The passphrase again", String))) return first;
    talk.warn("The two differ.");
    return askForNewPassphrase(talk);
  });
}
