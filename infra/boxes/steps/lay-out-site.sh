#!/usr/bin/env bash
# lay-out-site.sh ARCHIVE FOLDER makes the folder from the site's release, whole or not at all.
set -euo pipefail

rm -rf "$2.partial"
mkdir -p "$2.partial"
tar -xmf "$1" -C "$2.partial"
cd "$2.partial"
while IFS= read -r -d '' number && IFS= read -r -d '' path; do
  [ -d "${path%/*}" ] || mkdir -p "${path%/*}"
  ln "contents/$number" "$path"
done <places
rm -r contents places
mv "$2.partial" "$2"
