#!/usr/bin/env bash
# Prepares a machine of the owner's for the secretary, and notes what it adds so that move-out.sh takes only that.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

notes=/var/lib/doorman-guest
grep -qx 'VERSION_CODENAME=trixie' /etc/os-release || fail "The office needs Debian 13, and this machine runs something else."
[ "$(tailscale ip -4)" = "$TAILNET_ADDRESS" ] ||
  fail "officeTailnetAddress is $TAILNET_ADDRESS, which is not what \`tailscale ip -4\` says on this machine."

if [ -e $notes/deployment ]; then
  [ "$(<$notes/deployment)" = "$NAME" ] || fail "This machine is already the office of $(<$notes/deployment)."
else
  if getent passwd secretary || getent group secretary; then fail "This machine already has a user or group named secretary."; fi
  for path in /opt/doorman /etc/doorman /var/lib/secretary /etc/systemd/system/secretary*; do
    [ ! -e "$path" ] || fail "This machine already has $path."
  done
  install -d -m 755 $notes
  echo "$NAME" >$notes/deployment
fi
install -d -m 700 -o "$SUDO_USER" "$UPLOADS"

if ! installed nodejs; then
  within 300 apt-get update -qq --error-on=any || fail "Could not fetch the package lists."
  apt=(apt-get install --no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 nodejs)
  # Noted first, in case this step is cut short. A package that is only upgraded has its old version in brackets.
  "${apt[@]}" --simulate | awk '$1 == "Inst" && $3 !~ /^\[/ { print $2 }' >>$notes/packages
  within 120 "${apt[@]}" -qq || fail "Could not install nodejs."
fi
