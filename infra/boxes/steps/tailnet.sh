#!/usr/bin/env bash
# Installs Tailscale, joins the tailnet unless it has already, and gives this box's address there.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

if ! installed tailscale; then
  keyring=/usr/share/keyrings/tailscale-archive-keyring.gpg
  curl -fsS --max-time 60 --retry 5 --retry-all-errors -o $keyring "$PACKAGES_URL/trixie.noarmor.gpg" ||
    fail "Could not fetch the signing key of $PACKAGES_URL."
  echo "deb [signed-by=$keyring] $PACKAGES_URL trixie main" >/etc/apt/sources.list.d/tailscale.list
  # The second keeps the signing key current.
  install_packages tailscale tailscale-archive-keyring
fi
systemctl enable --quiet --now tailscaled

# With a node identity in place, tailscale leaves the key, which is by then spent, unused.
tailscale up --reset --auth-key "file:$PWD/auth-key" --hostname "$NODE_NAME" --login-server "$LOGIN_URL" \
  --accept-dns=false --timeout 3m || fail "Could not join the tailnet." tailscaled
tailscale ip -4 >&3
