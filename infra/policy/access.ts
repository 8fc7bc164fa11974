/** The rules on who can get into a box. */
import { SECRET_SETTINGS } from "../settings/settings.ts";
import { cloudConfig, linesOf, type Payload, payloadOf } from "./payload.ts";
import { type Check, type Deployment, knownOnlyAtUp, type Rule, SERVER, STEP } from "./rule.ts";

const SSHD = /sshd_config/;
const SWITCHED_ON = /\b((?:Password|KbdInteractive|ChallengeResponse)Authentication|PermitEmptyPasswords)[\s="]+yes/i;
const OTHER_METHOD = /\b(AuthenticationMethods)[\s=].*\b(?:password|keyboard-interactive|any)\b/i;
/** sshd allows both unless it is told otherwise. */
const MUST_BE_OFF = ["PasswordAuthentication", "KbdInteractiveAuthentication"];

function switchedOn(payload: Payload): string[] {
  return linesOf(payload, SSHD).flatMap(({ path, line }) => {
    const keyword = (SWITCHED_ON.exec(line) ?? OTHER_METHOD.exec(line))?.[1];
    return keyword ? [`${path} lets SSH take passwords, by ${keyword}.`] : [];
  });
}

function leftOn(payload: Payload): string[] {
  // What follows a Match line holds only for some logins.
  const forEveryone = Object.entries(payload)
    .filter(([path]) => SSHD.test(path))
    .map(([, content]) => content.split(/^\s*Match\s/im)[0])
    .join("\n");
  return MUST_BE_OFF.filter((keyword) => !new RegExp(`^\\s*${keyword}[\\s="]+no\\b`, "im").test(forEveryone)).map(
    (keyword) => `sshd's configuration must say "${keyword} no".`,
  );
}

export const passwords: Rule = {
  name: "no-ssh-passwords",
  description: "SSH takes keys only, from first boot on.",
  checks: {
    [SERVER](server) {
      const { userData } = server.props;
      // Import cannot read user data back, and the engine shows an adopted server with what it read.
      if (!userData) return server.opts.ignoreChanges.includes("userData") ? [] : ["The server has no user data."];
      const payload = payloadOf(server);
      const byCloudInit = cloudConfig(userData).ssh_pwauth === false ? [] : ['User data must say "ssh_pwauth: false".'];
      return [...byCloudInit, ...switchedOn(payload), ...leftOn(payload)];
    },
    [STEP](step) {
      const payload = payloadOf(step);
      return [...switchedOn(payload), ...(Object.keys(payload).some((path) => SSHD.test(path)) ? leftOn(payload) : [])];
    },
  },
};

const HOST_KEY = /^(ssh|ecdsa)-[\w@.-]+ AAAA[\w+/=]+/;
const TRUSTING = /StrictHostKeyChecking[\s="',]+(no|off|false|accept-new)\b/i;

const pinned: Check = (step) => {
  if (knownOnlyAtUp(step).includes("connection")) return [];
  const { connection } = step.props;
  const hops = { connection, ...(connection.proxy && { "connection.proxy": connection.proxy }) };
  return Object.keys(hops)
    .filter((hop) => !HOST_KEY.test(hops[hop].hostKey ?? ""))
    .map((hop) => `${hop}.hostKey is not a public key, so whoever answers at that address would get what we send.`);
};

export const hostKeys: Rule = {
  name: "host-key-is-pinned",
  description: "Every SSH connection knows the one key that the box may present.",
  checks: {
    [STEP]: pinned,
    "command:remote:CopyToRemote": pinned,
    "command:remote:CopyFile": pinned,
    "command:local:Command"({ props }) {
      const scripts = [props.create, props.update, props.delete, ...Object.values(props.environment ?? {})];
      return TRUSTING.test(scripts.join("\n")) ? ["This command runs ssh without strict host key checking."] : [];
    },
  },
};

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
