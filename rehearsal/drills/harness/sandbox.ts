/** What the doorman can do from inside its sandbox. */
import type { Lab } from "../../machines/lab.ts";

/** A script that prints those of the targets, each as HOST/PORT, that accept a connection. */
export function dialling(targets: string[]): string {
  return `for target in ${targets.join(" ")}; do
    { timeout 20 bash -c "</dev/tcp/$target" 2>/dev/null && echo $target; } &
  done; wait`;
}

export function lines(output: string): string[] {
  return output.split("\n").filter(Boolean).sort();
}

/** Runs a script in a copy of the doorman's unit, and so as its user and in its sandbox. */
export function asDoorman(lab: Lab, script: string): Promise<string> {
  return lab.onBox(
    "edge",
    `trap 'rm -f /run/probe.* /run/systemd/system/probe.service' EXIT
echo ${btoa(script)} | base64 -d >/run/probe.sh
sed 's|^ExecStart=.*|Type=oneshot\\nExecStart=-/bin/bash /run/probe.sh\\nStandardOutput=truncate:/run/probe.out\\nStandardError=null|; /^Restart=/d' \\
  /etc/systemd/system/doorman.service >/run/systemd/system/probe.service
systemctl daemon-reload
systemctl start probe
cat /run/probe.out`,
  );
}
