#!/usr/bin/env bash
# Prints the path of the ntfy server that the tests start for themselves, after installing it if need be.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/tools.sh"

VERSION=2.11.0 # What Debian 13 ships.

# Python has a client of the same name.
on_path() { have ntfy && ntfy serve --help 2>/dev/null | grep listen-http >/dev/null && command -v ntfy; }

from_upstream() {
  local work name
  name=ntfy_${VERSION}_linux_$(uname -m | sed 's/aarch64/arm64/; s/x86_64/amd64/')
  say "Installing ntfy $VERSION from its makers' release into $TOOLS"
  work=$(scratch)
  # shellcheck disable=SC2064 # The folder is known now.
  trap "rm -rf '$work'" EXIT
  download_checked "https://github.com/binwiederhier/ntfy/releases/download/v$VERSION" "$name.tar.gz" checksums.txt "$work" &&
    tar -xzf "$work/$name.tar.gz" -C "$work" && mv "$work/$name/ntfy" "$TOOLS/bin/ntfy"
}

on_path && exit 0
from_debian_13 ntfy ntfy || { [ "$(uname -s)" = Linux ] && from_upstream; } ||
  fail "Could not install ntfy. Put a build that has \`ntfy serve\` on PATH (https://ntfy.sh), then run this again."
on_path
