import { knownOnlyAtUp } from "../later.ts";
import { type Check, type Rule, STEP } from "../rule.ts";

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
