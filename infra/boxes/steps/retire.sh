#!/usr/bin/env bash
# Leaves a static origin. Any part may be missing, because a failed deployment can be destroyed too.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

if [ -e /var/www/doorman/retired ]; then point /var/www/doorman/current retired; fi
rm -f /etc/nginx/doorman/chat.conf
systemctl try-reload-or-restart nginx

for unit in doorman.service doorman-mirror.timer doorman-{mirror,pages}.service ergochat.service certbot.timer \
  tailscaled.service; do
  if systemctl cat "$unit" &>/dev/null; then
    systemctl disable --quiet --no-reload "$unit"
    systemctl stop "$unit"
  fi
done
ufw delete allow "$IRC_PORT/tcp"
nft destroy table inet doorman_agent

for package in ergochat tailscale tailscale-archive-keyring; do
  if installed $package; then apt-get purge -qq $package; fi
done

# The pages in /var/lib/doorman-site stay. Without chat.conf, nginx serves their retired form.
# certbot's account and certificate stay, so that coming back needs no new order.
rm -rf /etc/doorman /opt/doorman /home/deploy/releases /var/lib/{doorman,doorman-mirror,ergochat,tailscale} \
  /etc/apt/sources.list.d/tailscale.list /usr/local/sbin/doorman-certbot-hook \
  /etc/systemd/system/{doorman.service,doorman-{mirror,pages}.service,doorman-mirror.timer,{ergochat,certbot}.service.d}
systemctl daemon-reload
