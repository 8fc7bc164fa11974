#!/usr/bin/env bash
# build-packages.sh FOLDER IMAGE makes two signed apt repositories: Tailscale's, from its source, and a small Debian mirror.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/../../../scripts/setup/tools.sh"

out=$1
module=$ROOT/rehearsal/machines/tailnet
for program in tailscale tailscaled; do
  GOOS=linux GOARCH=amd64 go_build "$module" "$TOOLS/tailnet/$program" -ldflags "-s -w" tailscale.com/cmd/$program
done
publish=$ROOT/rehearsal/machines/internet/publish.sh
stamp=$(cat "$0" "$publish" "$TOOLS"/tailnet/tailscale*.stamp "$2/stamp" | cksum)
[ "$(cat "$out/stamp" 2>/dev/null)" != "$stamp" ] || exit 0

say "Building the rehearsal's apt repositories in $out"
work=$(mktemp -d)
export GNUPGHOME=$work
trap 'gpgconf --kill all; rm -rf "$work"' EXIT
rm -rf "$out"
gpg --quiet --batch --passphrase '' --quick-generate-key Rehearsal ed25519 sign never 2>/dev/null
mkdir -p "$out"/{tailscale,debian}
# Kept, so that a drill can publish a patch.
gpg --export-secret-keys >"$out/signing-key"

source=$(cd "$module" && go list -m -f '{{.Dir}}' tailscale.com)
package=$work/tailscale
install -D "$TOOLS/tailnet/tailscale" "$package/usr/bin/tailscale"
install -D "$TOOLS/tailnet/tailscaled" "$package/usr/sbin/tailscaled"
install -D -m 644 "$source/cmd/tailscaled/tailscaled.service" "$package/usr/lib/systemd/system/tailscaled.service"
# No log upload, and no search for a router to map ports on.
install -D -m 644 /dev/stdin "$package/etc/default/tailscaled" <<EOF
PORT=41641
FLAGS=--no-logs-no-support
TS_DISABLE_PORTMAPPER=true
EOF
gpg --export | install -D -m 644 /dev/stdin "$work/tailscale-archive-keyring/usr/share/keyrings/tailscale-archive-keyring.gpg"
for name in tailscale tailscale-archive-keyring; do
  install -D -m 644 /dev/stdin "$work/$name/DEBIAN/control" <<EOF
Package: $name
Version: ${source##*@v}
Architecture: amd64
Depends: iptables
Maintainer: The rehearsal
Description: Tailscale, built from its Go module
EOF
  dpkg-deb --root-owner-group -Znone --build "$work/$name" "$out/tailscale/${name}_1.deb" >/dev/null
done

# apt writes the colon of a version as %3a, which would not survive in a URL.
for file in "$2"/debs/*.deb; do cp "$file" "$out/debian/$(basename "${file//%3a/.}")"; done
"$publish" "$out/tailscale"
"$publish" "$out/debian"
echo "$stamp" >"$out/stamp"
