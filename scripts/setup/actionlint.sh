#!/usr/bin/env bash
# Installs actionlint, which checks GitHub's workflows, unless it is on PATH and new enough.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/tools.sh"

VERSION=1.7.12

from_conda_forge() {
  have micromamba || return 1
  say "Installing actionlint $VERSION from conda-forge into $TOOLS"
  micromamba create -q -y -p "$TOOLS/actionlint" --override-channels -c conda-forge "actionlint=$VERSION" >&2 &&
    ln -sf ../actionlint/bin/actionlint "$TOOLS/bin/actionlint"
}

from_go() {
  have go || return 1
  say "Building actionlint $VERSION with Go into $TOOLS"
  GOBIN=$TOOLS/bin CGO_ENABLED=0 go install "github.com/rhysd/actionlint/cmd/actionlint@v$VERSION" >&2
}

from_upstream() {
  local work name
  name=actionlint_${VERSION}_$(uname -s | tr '[:upper:]' '[:lower:]')_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz
  say "Installing actionlint $VERSION from its maker's release into $TOOLS"
  work=$(scratch)
  # shellcheck disable=SC2064 # The folder is known now.
  trap "rm -rf '$work'" EXIT
  download_checked "https://github.com/rhysd/actionlint/releases/download/v$VERSION" "$name" \
    "actionlint_${VERSION}_checksums.txt" "$work" && tar -xzf "$work/$name" -C "$TOOLS/bin" actionlint
}

have actionlint && at_least $VERSION "$(actionlint -version | sed -n 1p)" && exit 0
mkdir -p "$TOOLS/bin"
from_conda_forge || from_go || from_upstream ||
  fail "Could not install actionlint. Get it from https://github.com/rhysd/actionlint, put it on PATH, then run this again."
