#!/usr/bin/env bash
# Gets the IRC certificate, configures Ergo, and registers the accounts and channels.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

folder=/etc/doorman/ergo
hook=/usr/local/sbin/doorman-certbot-hook
dropin=/etc/systemd/system/ergochat.service.d/doorman.conf
install -d -m 755 /etc/doorman
install -d -m 750 -g ergochat $folder
install -m 755 certbot-hook $hook

# Let's Encrypt allows only five failed challenges an hour, so none is tried before the name leads here.
resolves_here() {
  local address
  address=$(getent ahostsv4 "$IRC_NAME" | awk 'NR == 1 { print $1 }') && [ -n "$(ip -o address show to "$address")" ]
}
within 300 resolves_here || fail "$IRC_NAME does not lead to this server. Is the zone active on Cloudflare's name servers?"

# certbot would keep a good certificate from another authority, such as Let's Encrypt's staging one.
renewal=/etc/letsencrypt/renewal/irc.conf
if [ -e $renewal ] && ! grep -qxF "server = $ACME_DIRECTORY" $renewal; then certbot delete --non-interactive --cert-name irc; fi

# This orders nothing while the certificate that we have is good.
certbot certonly --non-interactive --quiet --agree-tos --register-unsafely-without-email --server "$ACME_DIRECTORY" \
  --standalone --cert-name irc --domain "$IRC_NAME" --keep-until-expiring --renew-with-new-domains \
  --pre-hook "$hook open" --post-hook "$hook close" --deploy-hook "$hook deploy" ||
  fail "Could not get a certificate for $IRC_NAME. $(tail -n 15 /var/log/letsencrypt/letsencrypt.log)"
systemctl enable --quiet --now certbot.timer

# Tried in this step's own folder, on a port and a database of its own.
ergochat run --smoke --quiet --conf trial.yaml 2>trial.log ||
  fail "The new Ergo configuration is invalid, and was not installed. $(tail -n 5 trial.log)"

# A reload keeps visitors connected, but cannot change the server's name or the sandbox.
action=restart
if cmp -s ergochat.conf $dropin && grep -sqx "  name: $IRC_NAME" $folder/ircd.yaml; then action=reload-or-restart; fi
$hook deploy
install -m 640 -g ergochat ircd.yaml motd.txt $folder/
install -D -m 644 ergochat.conf $dropin
systemctl enable --quiet ergochat
systemctl $action ergochat || fail "Ergo did not start." ergochat

provision() { node provision.cjs "$LOBBY" <accounts.json; }
within 60 provision || fail "Could not register the accounts and channels." ergochat
