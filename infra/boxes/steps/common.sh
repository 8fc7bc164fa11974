# shellcheck shell=bash
# What the steps share. A step can be run again at any time, and its standard output is its result.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8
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
  # The lock on the package lists has no timeout of its own.
  within 300 apt-get update -qq --error-on=any || fail "Could not fetch the package lists."
  # Nothing starts with its package's configuration: Ergo's would let anyone register an account.
  printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin /usr/sbin/policy-rc.d
  local status=0
  apt-get install -qq --no-install-recommends "${missing[@]}" || status=$?
  rm /usr/sbin/policy-rc.d
  ((status == 0)) || fail "Could not install ${missing[*]}."
}

service_user() { id "$1" &>/dev/null || useradd --system --no-create-home --home-dir / --shell /usr/sbin/nologin "$1"; }

# point LINK TARGET switches a symbolic link in one move.
point() { ln -sfn "$2" "$1.new" && mv -T "$1.new" "$1"; }

# Unpacks the uploaded release, unless an earlier run did.
unpack_release() {
  local folder=/opt/doorman/releases/$RELEASE upload=$UPLOADS/$RELEASE.tar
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

# go_live SERVICE HEALTHY starts the release with SERVICE.json. Unless it then logs HEALTHY, the last good pair is put back.
go_live() {
  local service=$1 config=/etc/doorman/$1.json good=/opt/doorman/good
  install -D -m 600 "$service.json" "$config"
  point /opt/doorman/current "releases/$RELEASE"
  systemctl enable --quiet "$service"
  systemctl restart "$service"
  if within 90 logged "$service" "$2"; then
    point $good "releases/$RELEASE"
    cp -p "$config" "$config.good"
    find /opt/doorman/releases -mindepth 1 -maxdepth 1 ! -name "$RELEASE" -exec rm -rf {} +
    return
  fi
  (fail "The new $service did not start." "$service") || true
  if [ -e "$config.good" ]; then
    cp -p "$config.good" "$config"
    point /opt/doorman/current "$(readlink $good)"
    systemctl restart "$service"
    echo "The previous release is running again."
  fi
  exit 1
}
