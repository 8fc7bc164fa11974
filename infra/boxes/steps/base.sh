#!/usr/bin/env bash
# Waits for first boot to end, then brings the hardening, the packages and the firewall up to date.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

# Status 2 means that it finished with warnings.
status=0
[ -e /run/cloud-init/result.json ] || timeout 20m cloud-init status --wait >/dev/null || status=$?
if ((status != 0 && status != 2)); then
  cloud-init status --long || true
  tail -n 15 /var/log/cloud-init-output.log
  fail "First boot failed."
fi

/usr/sbin/sshd -t -f files/etc/ssh/sshd_config.d/00-doorman.conf || fail "The new sshd configuration is invalid, and was not installed."
(cd files && find . -type f -exec install -D -m 644 {} /{} \;)
systemctl reload ssh

# shellcheck disable=SC2086 # A list of words.
install_packages $PACKAGES
bash /usr/local/sbin/doorman-harden

# New rules go in before old ones come out. Each call of ufw is slow, so only the difference is applied.
ufw show added | sed -n 's/^ufw //p' >ufw-before
while read -ra rule; do ufw "${rule[@]}"; done < <(grep -vxFf ufw-before ufw-rules)
while read -ra rule; do ufw delete "${rule[@]}"; done < <(grep -vxFf ufw-rules ufw-before | sed 's/ comment .*//')
