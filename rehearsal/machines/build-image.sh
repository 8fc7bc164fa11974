#!/usr/bin/env bash
# build-image.sh FOLDER baked|bare makes the Debian 13 disk that stands in for Hetzner's image, with its kernel and initrd.
# A baked one has the deployment's own packages already, because installing them under emulation takes five minutes a box.
set -euo pipefail
# shellcheck source=scripts/setup/tools.sh
. "$(dirname "$0")/../../scripts/setup/tools.sh"

out=$1
stamp=$(cat "$0" "$ROOT"/infra/boxes/packages/*.txt | cksum)
[ "$(cat "$out/stamp" 2>/dev/null)" != "$stamp" ] || exit 0

say "Building a Debian 13 image in $out. This takes a few minutes."
cloud=systemd,systemd-sysv,udev,dbus,cloud-init,openssh-server,sudo,iproute2,netplan.io,systemd-resolved
cloud+=,linux-image-cloud-amd64,initramfs-tools,kmod,procps,e2fsprogs
ours=$(sort -u "$ROOT"/infra/boxes/packages/*.txt | paste -sd ' ')
# For the rehearsal's Debian mirror: Ergo, which retiring removes, Node, which the owner's own machine lacks, a library to
# patch, the auditors, and all that is not baked in.
again="ergochat nodejs libnode115 node-acorn node-corepack libuv1t64"
later="lynis ssh-audit $ours"
if [ "$2" = baked ]; then cloud+=,${ours// /,}; fi
mirror=()
if found=$(debian_mirror); then mirror=("$found"); fi
rm -rf "$out"
mkdir -p "$out/debs"

# The guests ask no metadata address for anything: their seed disk is the only source.
# shellcheck disable=SC2016 # mmdebstrap passes the new root as $1.
AGAIN=$again LATER=$later mmdebstrap --quiet --variant=apt --architectures=amd64 --include="$cloud" \
  --customize-hook='mkdir -p "$1/tmp/debs/partial" && cd "$1/tmp/debs" && export APT_CONFIG=$MMDEBSTRAP_APT_CONFIG &&
    apt-get -qq -o APT::Sandbox::User=root -o "Dir::Cache::Archives=$PWD" install --download-only $LATER &&
    apt-get -qq -o APT::Sandbox::User=root download $AGAIN && rm -rf partial lock' \
  --customize-hook="sync-out /tmp/debs $out/debs" \
  --customize-hook='echo "datasource_list: [NoCloud, None]" >"$1/etc/cloud/cloud.cfg.d/90-rehearsal.cfg"' \
  --customize-hook='echo "/dev/vda / ext4 defaults 0 1" >"$1/etc/fstab"' \
  --customize-hook=': >"$1/etc/apt/sources.list"; rm -rf "$1"/etc/ssh/ssh_host_* "$1/tmp/debs" "$1/etc/hostname"' \
  --customize-hook='cp "$1"/boot/vmlinuz-* "$1/tmp/kernel" && cp "$1"/boot/initrd.img-* "$1/tmp/initrd"' \
  --customize-hook="download /tmp/kernel $out/kernel" --customize-hook="download /tmp/initrd $out/initrd" \
  trixie "$out/root.tar" "${mirror[@]}" >&2

# shellcheck disable=SC2016
fakeroot sh -ec 'mkdir "$1/root"; tar -xpf "$1/root.tar" -C "$1/root" --numeric-owner
  mke2fs -q -t ext4 -d "$1/root" "$1/disk.raw" 4G; rm -rf "$1/root" "$1/root.tar"' sh "$out" >&2
echo "$stamp" >"$out/stamp"
