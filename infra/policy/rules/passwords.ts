import { cloudConfig, linesOf, type Payload, payloadOf } from "../payload.ts";
import { type Rule, SERVER, STEP } from "../rule.ts";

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
