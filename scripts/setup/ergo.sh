#!/usr/bin/env bash
# Prints the path of the Ergo IRC server, after installing it if need be.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/tools.sh"

VERSION=2.15.0 # What Debian 13 ships, and so what the edge runs.
RELEASES=${DOORMAN_ERGO_RELEASES:-https://github.com/ergochat/ergo/releases/download}

on_path() {
  command -v ergochat && return 0
  # Debian's "ergo" is a chemistry program.
  have ergo && ergo --version 2>/dev/null </dev/null | grep -q '^ergo-' && command -v ergo
}

from_upstream() {
  local work name
  name=ergo-$VERSION-$(uname -s | sed 's/Darwin/macos/; s/Linux/linux/')-$(uname -m | sed 's/aarch64/arm64/')
  say "Installing Ergo $VERSION from its makers' release into $TOOLS"
  work=$(scratch)
  # shellcheck disable=SC2064 # The folder is known now.
  trap "rm -rf '$work'" EXIT
  download_checked "$RELEASES/v$VERSION" "$name.tar.gz" "ergo-$VERSION-checksums.txt" "$work" || return 1
  tar -xzf "$work/$name.tar.gz" -C "$work" && mv "$work/$name/ergo" "$TOOLS/bin/ergochat"
}

on_path && exit 0
from_debian_13 ergochat ergochat || from_upstream ||
  fail "Could not install Ergo. Get it from https://ergo.chat, put it on PATH as ergo or ergochat, then run this again."
on_path
