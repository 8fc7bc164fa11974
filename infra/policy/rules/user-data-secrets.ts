import { SECRET_SETTINGS } from "../../settings.ts";
import type { Deployment } from "../deployment.ts";
import { cloudConfig } from "../payload.ts";
import { type Rule, SERVER } from "../rule.ts";

const SHORTEST_SECRET = 8;
const PUBLIC_KEY = /\b(ssh|ecdsa|sk)-[\w@.-]+ AAAA[\w+/=]+/g;

/** Every key and value in a parsed document, which undoes YAML's escapes and folding. */
function textsIn(value: unknown): string[] {
  return value && typeof value === "object" ? Object.entries(value).flat().flatMap(textsIn) : [String(value)];
}

/** Derived passwords, others' tokens and anything in base64 are long and dense, as no word or path is. */
function looksLikeKey(word: string): boolean {
  return /[a-z\d]{32}/i.test(word) || [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(word));
}

/** A secret setting may be a list of addresses and logins, or empty, or short enough to occur by chance. */
function holds(text: string, secret: unknown): boolean {
  if (typeof secret === "string") return secret.length >= SHORTEST_SECRET && text.includes(secret.trim());
  return Object.values(secret ?? {}).some((part) => holds(text, part));
}

function secretsIn(all: string, { settings }: Deployment): string[] {
  // The comment on an owner's key is often their mail address, and so also a calendar's user name.
  const text = settings.adminSshKeys.reduce((rest, key) => rest.replaceAll(key, ""), all);
  const named = Object.entries(settings)
    .filter(([key, value]) => SECRET_SETTINGS.includes(key) && holds(text, value))
    .map(([key]) => `the setting ${key}`);
  if (named.length > 0) return named;
  if (/PRIVATE KEY-----/.test(text)) return ["a private key besides its host key"];
  const words = text.replace(PUBLIC_KEY, "").match(/[\w+/-]{32,}/g) ?? [];
  return words.some(looksLikeKey) ? ["something that looks like a key or a token"] : [];
}

export const userDataSecrets: Rule = {
  name: "no-secret-in-user-data",
  description: "User data can be read for a server's whole life, so its one secret is that box's own host key.",
  checks: {
    [SERVER]({ props }, deployment) {
      if (!props.userData) return [];
      const { ssh_keys, ...config } = cloudConfig(props.userData);
      const { ed25519_private: hostKey, ...otherKeys } = ssh_keys;
      const comments: string[] = props.userData.match(/(?<=^|\s)#.*/gm) ?? [];
      const found = secretsIn(textsIn([config, otherKeys, comments]).join("\n"), deployment);
      const own = deployment.keys.ssh[props.labels?.["doorman-role"] === "edge" ? "edge" : "office"].host;
      if (hostKey && hostKey !== own.privateKey) found.push("a host key that is not this box's own");
      return found.map((secret) => `User data holds ${secret}. Send it in a step's files instead.`);
    },
  },
};
