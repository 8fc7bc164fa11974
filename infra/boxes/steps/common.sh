# shellcheck shell=bash
# What the steps share. A step can be run again at any time, and its standard output is its result.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8
# A step decides for itself what to restart.
export NEEDRESTART_SUSPEND=1
umask 022

# shellcheck source=/dev/null
. ./values.sh

# Programs talk on standard error. Only what is written to descriptor 3 is the result.
exec 3>&1 1>&2

# fail MESSAGE [UNIT...] ends the step with the cause and those units' latest log lines.
fail() {
  local unit
  echo "$1"
  for unit in "${@:2}"; do
    echo "--- $unit:"
    journalctl --unit "$unit" --lines 15 --no-pager --output cat
  done
  exit 1
}

# within SECONDS COMMAND... retries until the command succeeds.
within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 2
  done
}

installed() { [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

install_packages() {
  local package missing=()
  for package in "$@"; do installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  # An interrupted installation leaves apt refusing all work. If the lock is only taken, apt waits for it below.
  dpkg --configure --pending || true
  # The lock on the package lists has no timeout of its own.
  within 300 apt-get update -qq --error-on=any || fail "Could not fetch the package lists."
  # Nothing starts with its package's configuration: Ergo's would let anyone register an account.
  printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin /usr/sbin/policy-rc.d
  local status=0
  # apt gives up on some passing faults of a mirror, such as a connection that is reset.
  within 120 apt-get install -qq --no-install-recommends "${missing[@]}" || status=$?
  rm /usr/sbin/policy-rc.d
  ((status == 0)) || fail "Could not install ${missing[*]}."
}

service_user() { id "$1" &>/dev/null || useradd --system --no-create-home --home-dir / --shell /usr/sbin/nologin "$1"; }

# point LINK TARGET switches a symbolic link in one move.
point() { ln -sfn "$2" "$1.new" && mv -T "$1.new" "$1"; }

# Unpacks the uploaded release, unless an earlier run did.
unpack_release() {
  local folder=$AGENT_HOME/releases/$RELEASE upload=$UPLOADS/$RELEASE.tar
  if [ ! -d "$folder" ]; then
    mkdir -p "$folder.partial"
    tar -xmf "$upload" -C "$folder.partial"
    mv "$folder.partial" "$folder"
  fi
  rm -f "$upload"
}

# logged UNIT TEXT tells whether the unit has said this since it last started.
logged() {
  journalctl --quiet --output cat "_SYSTEMD_INVOCATION_ID=$(systemctl show --value --property InvocationID "$1")" |
    grep -F "$2" >/dev/null
}

has_crashed() { (($(systemctl show --value --property NRestarts "$1") > 1)); }
has_started_or_crashed() { logged "$1" "$2" || has_crashed "$1"; }

# start_from FOLDER SERVICE HEALTHY installs what the folder holds, and succeeds if the service then logs HEALTHY.
start_from() {
  find "$1" -name '*.json' -exec install -m 600 -t /etc/doorman {} + &&
    find "$1" -name '*.nft' -exec install -m 644 -t /etc/doorman {} + &&
    find "$1" \( -name '*.service' -o -name '*.timer' \) -exec install -m 644 -t /etc/systemd/system {} + &&
    point "$AGENT_HOME/current" "releases/$(<"$1/release")" &&
    systemctl enable --quiet "$2" && systemctl restart "$2" &&
    within 300 has_started_or_crashed "$2" "$3" && logged "$2" "$3"
}

# keep_only_releases NAME...
keep_only_releases() {
  local folder
  for folder in "$AGENT_HOME"/releases/*; do [[ " $* " == *" ${folder##*/} "* ]] || rm -rf "$folder"; done
}

# A release may migrate the database and then fail, and the one before it could no longer open that. So a copy is set
# aside, with the service stopped. A release that never started has accepted nothing, so going back loses nothing.
set_aside() {
  local service=$1 database=$2
  systemctl stop "$service"
  rm -rf "$database.before"
  install -d -m 700 "$database.before"
  find "${database%/*}" -maxdepth 1 \( -path "$database" -o -path "$database-wal" \) -exec cp -pt "$database.before" {} + && return
  rm -rf "$database.before"
  systemctl start "$service"
  fail "There is no room for a copy of $database, so the new release was not started."
}

put_back() {
  local service=$1 database=$2
  systemctl stop "$service"
  rm -f "$database"-{wal,shm}
  mv "$database.before"/* "${database%/*}"
  rmdir "$database.before"
}

# go_live SERVICE HEALTHY [DATABASE] starts the release with this step's units and configuration, unless just that is running.
# If it does not log HEALTHY, all of the last set that did is put back: after a failure Pulumi believes that to be there.
go_live() {
  local service=$1 healthy=$2 database=${3-} notes=/etc${AGENT_HOME#/opt}
  local good=$notes/good unsettled=$notes/unsettled
  install -d -m 700 wanted
  find . -maxdepth 1 \( -name '*.json' -o -name '*.nft' -o -name '*.service' -o -name '*.timer' \) -exec cp -t wanted {} +
  echo "$RELEASE" >wanted/release
  if [ ! -e "$unsettled" ] && diff -r wanted "$good" &>/dev/null && systemctl is-active --quiet "$service"; then return; fi

  if [ -e "$database" ]; then set_aside "$service" "$database"; else database=""; fi
  # Stays if this step is cut short, so that the next one does not trust what is running.
  install -D -m 600 /dev/null "$unsettled"
  if start_from wanted "$service" "$healthy"; then
    rm -rf "$good"
    cp -a wanted "$good"
    keep_only_releases "$RELEASE"
    rm -rf "$unsettled" "$UPLOADS"/*.tar ${database:+"$database.before"}
    return
  fi

  (fail "The new $service did not start." "$service") || true
  if [ -n "$database" ]; then put_back "$service" "$database"; fi
  [ -e "$good/release" ] || exit 1
  # The new one stays too, because Pulumi does not upload it a second time.
  keep_only_releases "$RELEASE" "$(<"$good/release")"
  start_from "$good" "$service" "$healthy" || fail "The previous release does not start either." "$service"
  rm "$unsettled"
  fail "The previous release is running again."
}
