#!/usr/bin/env bash
# Waits for first boot to end, then brings the hardening, the packages and the firewall up to date.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

# How it ended does not matter. If a package mirror failed it, all that it left undone is done below.
[ -e /run/cloud-init/result.json ] || timeout 20m cloud-init status --wait >/dev/null || (($? != 124)) ||
  fail "First boot has not ended. $(tail -n 15 /var/log/cloud-init-output.log)"

# shellcheck disable=SC2086 # A list of words.
install_packages $PACKAGES

# A mistake in any of these would end our way in, or our way to mend it.
/usr/sbin/sshd -T -f files/etc/ssh/sshd_config.d/00-doorman.conf >sshd-settings ||
  fail "The new sshd configuration is invalid, and was not installed."
for needed in "port $(sed -n '1s/[^0-9]//gp' ufw-rules)" "allowusers deploy" "pubkeyauthentication yes" \
  "authenticationmethods publickey" "authorizedkeysfile /etc/ssh/authorized_keys.%u"; do
  grep -qxF "$needed" sshd-settings || fail "The new sshd configuration would lock you out, and was not installed. It needs: $needed"
done
apt-config --config-file files/etc/apt/apt.conf.d/52doorman dump >/dev/null ||
  fail "The new apt configuration is invalid, and was not installed."
nft --check --file files/etc/doorman-metadata.nft || fail "The new nftables rules are invalid, and were not installed."

# The list lets a file that leaves the project leave the box.
list=/var/lib/doorman-hardening.list
find files -type f -printf '/%P\n' >listed
if [ -e $list ]; then { grep -vxFf listed $list || true; } | xargs -r -d '\n' rm -f; fi
while read -r file; do install -C -D -m 644 "files$file" "$file"; done <listed
cp listed $list
systemctl reload ssh

bash /usr/local/sbin/doorman-harden

# New rules go in before old ones come out. Each call of ufw is slow, so only the difference is applied.
ufw show added | sed -n 's/^ufw //p' >ufw-before
while read -ra rule; do ufw "${rule[@]}"; done < <(grep -vxFf ufw-before ufw-rules)
while read -ra rule; do ufw delete "${rule[@]}"; done < <(grep -vxFf ufw-rules ufw-before | sed 's/ comment .*//')
