#!/usr/bin/env bash
# Takes away what we put on a machine of the owner's. Any part may be missing.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

notes=/var/lib/doorman-guest
# Without our note, whatever has these names is the owner's.
grep -sqxF "$NAME" $notes/deployment || exit 0

for unit in secretary-backup.timer secretary-backup.service secretary.service; do
  if systemctl cat $unit &>/dev/null; then
    systemctl disable --quiet --no-reload $unit
    systemctl stop $unit
    systemctl reset-failed $unit 2>/dev/null || true
    rm -f /etc/systemd/system/$unit /var/lib/systemd/timers/stamp-$unit
  fi
done
systemctl daemon-reload
rm -rf /opt/doorman /etc/doorman /var/lib/secretary
if getent passwd secretary >/dev/null; then userdel secretary; fi

if [ -s $notes/packages ]; then
  mapfile -t added < <(sort -u $notes/packages)
  # apt would also remove what the owner has since installed on top of them.
  others=$(apt-get purge --simulate "${added[@]}" | awk '$1 ~ /^(Purg|Remv|Inst)$/ { print $2 }' | { grep -vxFf $notes/packages || true; })
  if [ -z "$others" ]; then
    apt-get purge -qq -o DPkg::Lock::Timeout=300 "${added[@]}"
  else
    echo "Node stays installed, because other packages now need it." >&3
  fi
fi
rm -rf $notes
