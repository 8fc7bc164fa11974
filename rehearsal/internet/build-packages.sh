#!/usr/bin/env bash
# build-packages.sh FOLDER makes two signed apt repositories: Tailscale's, from its source, and a Debian mirror that holds Ergo.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/../../scripts/setup/tools.sh"

out=$1
module=$ROOT/rehearsal/tailnet
for program in tailscale tailscaled; do
  GOOS=linux GOARCH=amd64 go_build "$module" "$TOOLS/tailnet/$program" -ldflags "-s -w" tailscale.com/cmd/$program
done
stamp=$(cat "$0" "$TOOLS"/tailnet/tailscale*.stamp "$TOOLS/image/stamp" | cksum)
[ "$(cat "$out/stamp" 2>/dev/null)" != "$stamp" ] || exit 0

say "Building the rehearsal's apt repositories in $out"
work=$(mktemp -d)
export GNUPGHOME=$work
trap 'gpgconf --kill all; rm -rf "$work"' EXIT
rm -rf "$out"
gpg --quiet --batch --passphrase '' --quick-generate-key Rehearsal ed25519 sign never 2>/dev/null

# publish NAME PACKAGE...
publish() {
  local file list=main/binary-amd64/Packages
  mkdir -p "$out/$1/dists/trixie/${list%/*}"
  cp "${@:2}" "$out/$1/"
  gpg --export >"$out/$1/trixie.noarmor.gpg"
  cd "$out/$1/dists/trixie"
  for file in "${@:2}"; do
    dpkg-deb --field "$file"
    printf 'Filename: %s\nSize: %s\nSHA256: %s\n\n' "${file##*/}" "$(wc -c <"$file")" "$(sha256sum <"$file" | cut -c 1-64)"
  done >$list
  printf 'Origin: %s\nCodename: trixie\nComponents: main\nArchitectures: amd64\nDate: %s\nSHA256:\n %s %s %s\n' \
    "${1^}" "$(date -Ru -d yesterday)" "$(sha256sum <$list | cut -c 1-64)" "$(wc -c <$list)" $list | gpg --quiet --clearsign >InRelease
}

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
  dpkg-deb --root-owner-group -Znone --build "$work/$name" "$work/$name.deb" >/dev/null
done

publish tailscale "$work"/*.deb
publish debian "$TOOLS/image/ergochat.deb"
echo "$stamp" >"$out/stamp"
