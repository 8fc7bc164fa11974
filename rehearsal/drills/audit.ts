import assert from "node:assert/strict";
import type { Role } from "../../infra/settings/keys.ts";
import { onBoth } from "../machines/lab.ts";
import { type Drill, note } from "./harness/drill.ts";

const MOST_EXPOSURE: Record<Role, Record<string, number>> = {
  edge: { doorman: 1.5, "doorman-mirror": 1.5, "doorman-pages": 1.5, ergochat: 2.5 },
  office: { secretary: 1.5, "secretary-backup": 1.5 },
};

const STRAY = "/etc/ssh/sshd_config.d/50-cloud-init.conf";
const WITH_STRAY_FILE = `touch ${STRAY}; mv ${STRAY} /run/stray; trap 'mv /run/stray ${STRAY}' EXIT
printf '%s\\n' 'PasswordAuthentication yes' 'KbdInteractiveAuthentication yes' 'PermitRootLogin yes' 'AuthenticationMethods any' >${STRAY}
sshd -T`;
const KEY_ONLY = [
  "passwordauthentication no",
  "kbdinteractiveauthentication no",
  "permitrootlogin no",
  "authenticationmethods publickey",
];

export default {
  title: "ssh-audit, systemd, sshd and cloud-init find nothing wrong",
  async run(lab) {
    await onBoth(async (role) => {
      const onBox = (script: string): Promise<string> => lab.onBox(role, script);
      await onBox("apt-get update -qq; NEEDRESTART_SUSPEND=1 apt-get install -qq --no-install-recommends ssh-audit");
      const audit = await onBox(
        `ssh-audit --no-colors --skip-rate-test --port ${lab.connection(role).port} 127.0.0.1 || true`,
      );
      assert.match(audit, /\(kex\) curve25519-sha256/);
      assert.deepEqual(audit.match(/.*\[(fail|warn)\].*/g), null);
      note(
        `${role}: ${(await onBox("dpkg-query --show ssh-audit")).trim().replace("\t", " ")} reports no failure and no warning`,
      );

      for (const [unit, most] of Object.entries(MOST_EXPOSURE[role])) {
        const report = await onBox(`systemd-analyze security --no-pager ${unit}.service`);
        const exposure = Number(/Overall exposure level for \S+ ([\d.]+)/.exec(report)?.[1]);
        assert.ok(exposure <= most, report);
        note(`${role}: systemd-analyze security gives ${unit} ${exposure}`);
      }

      const effective = (await onBox(WITH_STRAY_FILE)).split("\n");
      for (const line of KEY_ONLY) assert.ok(effective.includes(line), `sshd -T lacks ${line}`);
      note(`${role}: sshd stays key-only beside a 50-cloud-init.conf that allows passwords`);

      const schema = await onBox("cloud-init schema --config-file /var/lib/cloud/instance/user-data.txt 2>&1");
      assert.match(schema, /^Valid schema [^\n]*\n$/);
      note(`${role}: cloud-init finds the user data valid`);
    });
  },
} satisfies Drill;
