# shellcheck shell=bash
# What every installer shares. Sourced, and kept within the bash 3.2 that macOS ships.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
case $ROOT in
# An installed package may be shared or read-only, and npm replaces it whole.
*/node_modules/*) TOOLS=${DOORMAN_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/doorman} ;;
*) TOOLS=${DOORMAN_TOOLS:-$ROOT/.tools} ;;
esac
PATH=$TOOLS/bin:$PATH

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

fail() {
  say "$*"
  exit 1
}

# at_least 22.18.0 v24.1.0
at_least() { [ "$(printf '%s\n' "$1" "${2#v}" | sort -V | head -n 1)" = "$1" ]; }

# A folder on the tools' own file system, so that a finished install is one rename.
scratch() {
  mkdir -p "$TOOLS/bin"
  mktemp -d "$TOOLS/partial.XXXXXX"
}

# download_checked BASE_URL FILE CHECKSUM_FILE INTO
download_checked() {
  local url=$1 file=$2 sums=$3 into=$4 expected actual
  curl -fsSL --connect-timeout 20 --max-time 900 -o "$into/$file" "$url/$file" -o "$into/$sums" "$url/$sums" || return 1
  expected=$(awk -v file="$file" '$2 == file { print $1 }' "$into/$sums")
  actual=$(openssl dgst -sha256 -r "$into/$file" | cut -d ' ' -f 1)
  [ "$actual" = "$expected" ] || fail "$file does not match its published checksum, so it was not installed."
}

# The mirror that this machine already uses. Fails on anything but Debian.
debian_mirror() {
  local release
  have apt-get && grep -qx 'ID=debian' /etc/os-release || return 1
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" 'Component: main' |
    grep -E -m 1 'debian(\.list)?/$'
}

# from_debian_13 PACKAGE PROGRAM takes one program out of a package, without root and without touching the system.
from_debian_13() {
  local mirror work status=0
  mirror=$(debian_mirror) || return 1
  say "Installing $2 from Debian 13's $1 package into $TOOLS"
  work=$(scratch)
  mkdir -p "$work/lists/partial" "$work/none"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
  set -- "$1" "$2" -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none" \
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)"
  (cd "$work" && apt-get "${@:3}" update && apt-get "${@:3}" download "$1" && dpkg-deb -x ./*.deb files &&
    mv "files/usr/bin/$2" "$TOOLS/bin/") >&2 || status=1
  rm -rf "$work"
  return $status
}

# system_tools PROGRAM:DEBIAN_PACKAGE... installs the missing ones, or names them.
system_tools() {
  local pair missing=() sudo=(env)
  PATH=$PATH:/usr/sbin:/sbin
  for pair in "$@"; do have "${pair%%:*}" || missing+=("${pair#*:}"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo env)
  say "Installing with apt: ${missing[*]}"
  if have apt-get; then
    # One unreachable third-party source fails the update but need not stop the install.
    "${sudo[@]}" apt-get update -qq >&2 || true
    "${sudo[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null && return 0
  fi
  fail "Could not install: ${missing[*]}. Get them from your system's package manager (Homebrew on macOS), then run this again."
}

# go_build MODULE_FOLDER OUTPUT ARGUMENT... builds again only when the module has changed.
go_build() {
  local module=$1 output=$2 stamp
  shift 2
  stamp=$(cat "$module"/*.* | cksum)
  [ "$(cat "$output.stamp" 2>/dev/null)" != "$stamp" ] || return 0
  say "Building $(basename "$output") with Go into $TOOLS. The first time takes several minutes."
  (cd "$module" && CGO_ENABLED=0 go build -o "$output" "$@") >&2
  echo "$stamp" >"$output.stamp"
}
