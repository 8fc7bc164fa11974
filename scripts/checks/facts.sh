#!/usr/bin/env bash
# Run as root on a box by `doorman status`. It changes nothing.
# Each fact is one line: its name, its command's exit status, and what that printed, in base64.
export LC_ALL=C.UTF-8

# fact NAME COMMAND... has a deadline, so that one stuck command hides no other.
fact() {
  local output status=0
  output=$(timeout 60 bash -c '"$@"' fact "${@:2}" 2>&1 </dev/null) || status=$?
  echo "$1 $status $(printf %s "$output" | base64 --wrap 0)"
}

# Ages are taken here, by the clock that dated the files.
age() { if [ -e "$1" ]; then echo $(($(date +%s) - $(stat --format %Y "$1"))); else echo null; fi; }

units() { for unit in "$@"; do echo "$unit $(systemctl is-active "$unit")"; done; }

firewall() { ufw status verbose && ufw show added; }

updates() {
  local periodic=0
  eval "$(apt-config shell periodic APT::Periodic::Unattended-Upgrade)"
  # First boot writes the host key.
  printf '{"periodic": "%s", "timer": "%s", "box": %s, "lists": %s, "upgrade": %s, "reboot": %s}' \
    "$periodic" "$(systemctl is-active apt-daily-upgrade.timer)" "$(age /etc/ssh/ssh_host_ed25519_key)" \
    "$(age /var/lib/apt/periodic/update-stamp)" "$(age /var/lib/apt/periodic/upgrade-stamp)" "$(age /run/reboot-required)"
}

# The other box is asked for at the address that this one's agent uses.
tailnet() {
  local peer
  if [ -e /etc/doorman/secretary.json ]; then
    peer=$(node -p 'require("/etc/doorman/secretary.json").irc.host')
  else
    peer=$(node -p 'new URL(require("/etc/doorman/doorman.json").gateway.url).hostname')
  fi
  tailscale ping -c 4 --timeout 10s --until-direct=false "$peer"
}

origin() { openssl s_client -connect 127.0.0.1:443 -servername "$1" 2>/dev/null | openssl x509; }

mirrors() {
  local catalog=/var/lib/doorman-mirror/catalog.json
  [ -e $catalog ] || { echo null && return; }
  node -p 'const { mirrors, problems, remarks } = require(process.argv[1]);
    JSON.stringify({ age: Number(process.argv[2]), names: mirrors.map(({ name }) => name), problems, remarks })' $catalog "$(age $catalog)"
}

backup() {
  local copies=(/var/lib/secretary/backups/*.db.gz)
  age "${copies[-1]}"
}

leftovers() {
  for path in /etc/doorman /opt/doorman /var/lib/{doorman,doorman-mirror,ergochat,secretary,tailscale} /usr/bin/ergochat; do
    if [ -e "$path" ]; then echo "$path"; fi
  done
}

disk() { df --output=pcent,ipcent,avail --block-size=1 /var/lib | tail -n 1; }

export -f age units firewall updates tailnet origin mirrors backup leftovers disk

# Each argument is a fact's name, followed by that fact's own arguments.
for wanted in "$@"; do
  read -ra words <<<"$wanted"
  fact "${words[0]}" "${words[@]}"
done
