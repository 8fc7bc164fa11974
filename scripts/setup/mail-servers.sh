#!/usr/bin/env bash
# Installs the SMTP and IMAP servers that the tests start for themselves.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/tools.sh"

/usr/bin/python3 -c 'import aiosmtpd' 2>/dev/null || system_tools aiosmtpd-module:python3-aiosmtpd
had_dovecot=$(command -v /usr/sbin/dovecot || true)
system_tools /usr/lib/dovecot/imap:dovecot-imapd

# Debian starts what it installs. A Dovecot that was here before is somebody's own, and is left alone.
if [ -z "$had_dovecot" ]; then
  sudo=(env)
  [ "$(id -u)" = 0 ] || sudo=(sudo env)
  if [ -d /run/systemd/system ]; then
    "${sudo[@]}" systemctl disable --quiet --now dovecot.socket dovecot.service
  else
    "${sudo[@]}" /usr/sbin/service dovecot stop >&2
    "${sudo[@]}" /usr/sbin/update-rc.d dovecot disable
  fi
fi
