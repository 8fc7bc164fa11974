#!/usr/bin/env bash
# Leaves a static origin. Any part may be missing, because a failed deployment can be destroyed too.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

if [ -e /var/www/doorman/retired ]; then point /var/www/doorman/current retired; fi
rm -f /etc/nginx/doorman/chat.conf
systemctl try-reload-or-restart nginx

for unit in doorman.service doorman-mirror.timer doorman-{mirror,pages}.service ergochat.service certbot.timer \
  tailscaled.service secretary-backup.{timer,service} secretary.service; do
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

# On one server the secretary was here. Its user goes last, so that an erasure which is cut short is made again.
had_secretary() { id secretary &>/dev/null; }
if had_secretary; then
  { find /etc/doorman /var/lib/secretary -type f -print0 2>/dev/null || true; } | xargs -0r shred --iterations 0 --zero
fi

# The pages in /var/lib/doorman-site stay. Without chat.conf, nginx serves their retired form.
# certbot's account and certificate stay, so that coming back needs no new order.
rm -rf /etc/doorman /opt/doorman /home/deploy/releases /var/lib/{doorman,doorman-mirror,ergochat,secretary,tailscale} \
  /etc/apt/sources.list.d/tailscale.list /usr/local/sbin/doorman-certbot-hook \
  /etc/systemd/system/{doorman.service,doorman-{mirror,pages}.service,doorman-mirror.timer,{ergochat,certbot}.service.d} \
  /etc/systemd/system/secretary{.service,-backup.service,-backup.timer}
systemctl daemon-reload

# Root could still read earlier copies from the disk's free space, and this machine may one day be an edge alone.
if had_secretary; then
  journalctl --relinquish-var
  rm -rf /var/log/journal/*
  sync
  # Without a name, the file goes when this script does, however that ends. Writing ends when the disk is full.
  exec 4>/var/lib/doorman-zeros
  rm /var/lib/doorman-zeros
  fill() {
    dd if=/dev/zero bs="$1" >&4 2>filled || grep -q 'No space left' filled || fail "Could not erase the free space. $(<filled)"
    sync
  }
  fill 1M
  # ext4 keeps some blocks back even from root, and the last to be used are the gaps that small files have left.
  reserve=/sys/fs/ext4/$(basename "$(findmnt --noheadings --output SOURCE --target /var/lib)")/reserved_clusters
  if [ -e "$reserve" ]; then
    kept=$(<"$reserve")
    echo 0 >"$reserve"
    fill 4k
    echo "$kept" >"$reserve"
  fi
  exec 4>&-
  journalctl --flush
  userdel secretary
fi
