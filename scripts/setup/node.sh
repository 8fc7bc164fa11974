# shellcheck shell=bash
# Puts a Node that runs TypeScript on PATH, and installs the locked dependencies. Sourced.

# shellcheck source=scripts/setup/tools.sh
. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

NODE_MINIMUM=22.18.0
NODE_PINNED=24.16.0

node_from_conda_forge() {
  have micromamba || return 1
  say "Installing Node $NODE_PINNED from conda-forge into $TOOLS"
  micromamba create -q -y -p "$TOOLS/node" --override-channels -c conda-forge "nodejs=$NODE_PINNED" >&2
}

node_from_upstream() {
  local work name
  name=node-v$NODE_PINNED-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  say "Installing Node $NODE_PINNED from nodejs.org into $TOOLS"
  work=$(scratch)
  download_checked "https://nodejs.org/dist/v$NODE_PINNED" "$name.tar.gz" SHASUMS256.txt "$work" || return 1
  tar -xzf "$work/$name.tar.gz" -C "$work" && mv "$work/$name" "$TOOLS/node" && rm -rf "$work"
}

if ! { have node && at_least $NODE_MINIMUM "$(node --version)"; }; then
  rm -rf "$TOOLS/node"
  mkdir -p "$TOOLS/bin"
  node_from_conda_forge || node_from_upstream ||
    fail "Could not install Node. Get version $NODE_MINIMUM or later from https://nodejs.org, then run this again."
  ln -sf ../node/bin/node "$TOOLS/bin/node"
  have npm || ln -sf ../node/bin/npm "$TOOLS/bin/npm"
  hash -r
fi

# A package has no lock file: npm has installed its dependencies with it.
if [ -f "$ROOT/package-lock.json" ] && ! cmp -s "$ROOT/package-lock.json" "$ROOT/node_modules/.installed-lock.json"; then
  say "Installing the npm packages in package-lock.json"
  (cd "$ROOT" && npm ci --include=dev --ignore-scripts --loglevel=error >&2)
  cp "$ROOT/package-lock.json" "$ROOT/node_modules/.installed-lock.json"
fi
