#!/usr/bin/env bash
# certbot runs "open" before a challenge, "close" after it whatever the outcome, and "deploy" with a new certificate.
set -euo pipefail

case $1 in
open) ufw allow 80/tcp ;;
close) ufw delete allow 80/tcp ;;
deploy)
  # Ergo cannot read certbot's own copies. On a reload it keeps every client connected.
  install -m 640 -g ergochat /etc/letsencrypt/live/irc/{fullchain,privkey}.pem /etc/doorman/ergo/
  if [ -e /etc/doorman/ergo/ircd.yaml ]; then systemctl try-reload-or-restart ergochat; fi
  ;;
esac
