#!/usr/bin/env bash
# Installs what the rehearsal needs, then runs it.
set -euo pipefail
# shellcheck source=scripts/setup/node.sh
. "$(dirname "$0")/../scripts/setup/node.sh"

# Help and mistakes need nothing installed.
node "$ROOT/rehearsal/choices.ts" "$@"
case " $* " in *" --help "* | *" -h "*) exit ;; esac

[ "$(uname -sm)" = "Linux x86_64" ] || fail "The rehearsal needs x86-64 Linux, for its network namespace and its machines."
have go || fail "The rehearsal builds Tailscale with Go. Get it from https://go.dev/dl/, then run this again."
system_tools qemu-system-x86_64:qemu-system-x86 qemu-img:qemu-utils mmdebstrap:mmdebstrap fakeroot:fakeroot \
  mke2fs:e2fsprogs cloud-localds:cloud-image-utils ip:iproute2 nft:nftables sysctl:procps dnsmasq:dnsmasq-base gpg:gpg \
  gpg-agent:gpg-agent ssh:openssh-client openssl:openssl git:git chromium:chromium
have pebble || from_debian_13 pebble pebble ||
  fail "Could not install pebble. Get it from https://github.com/letsencrypt/pebble, put it on PATH, then run this again."
# shellcheck source=scripts/setup/pulumi.sh
. "$ROOT/scripts/setup/pulumi.sh"
case " $* " in *" --bare "*) image=bare ;; *) image=baked ;; esac
"$ROOT/rehearsal/machines/build-image.sh" "$TOOLS/$image/image" $image
"$ROOT/rehearsal/machines/internet/build-packages.sh" "$TOOLS/$image/packages" "$TOOLS/$image/image"
go_build "$ROOT/rehearsal/machines/tailnet" "$TOOLS/tailnet/control" .

DOORMAN_TOOLS=$TOOLS exec node "$ROOT/rehearsal/main.ts" "$@"
