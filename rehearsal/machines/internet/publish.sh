#!/usr/bin/env bash
# publish.sh REPOSITORY [PACKAGE] indexes and signs a folder of packages. It first gives PACKAGE a higher version, as a patch would.
set -euo pipefail

cd "$1"
work=$(mktemp -d)
export GNUPGHOME=$work
trap 'gpgconf --kill all; rm -rf "$work"' EXIT
gpg --quiet --batch --import ../signing-key

if [ -n "${2-}" ]; then
  old=$(echo "$2"_*.deb)
  dpkg-deb --raw-extract "$old" "$work/package"
  sed -i 's/^Version: .*/&+patch/' "$work/package/DEBIAN/control"
  rm "$old"
  dpkg-deb --root-owner-group -Znone --build "$work/package" "$old" >/dev/null
fi

name=${PWD##*/}
list=main/binary-amd64/Packages
mkdir -p "dists/trixie/${list%/*}"
gpg --export >trixie.noarmor.gpg
for file in *.deb; do
  dpkg-deb --field "$file"
  printf 'Filename: %s\nSize: %s\nSHA256: %s\n\n' "$file" "$(wc -c <"$file")" "$(sha256sum <"$file" | cut -c 1-64)"
done >dists/trixie/$list

# Unattended upgrades choose by origin and label, so those are the real repositories'.
cd dists/trixie
printf 'Origin: %s\nLabel: %s\nCodename: trixie\nComponents: main\nArchitectures: amd64\nDate: %s\nSHA256:\n %s %s %s\n' \
  "${name^}" "${name^}" "$(date -Ru -d yesterday)" "$(sha256sum <$list | cut -c 1-64)" "$(wc -c <$list)" $list |
  gpg --quiet --clearsign >InRelease
