#!/usr/bin/env bash
# Installs the site, in its live and its retired form, the job that keeps its pages up to date, and nginx's configuration.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

# The new configuration is checked where it lies, against the new certificate, before anything is installed.
sed "s|/etc/nginx/doorman/origin.pem|$PWD/origin.pem|; s|/etc/nginx/doorman/\*.conf|$PWD/chat.conf|" site.conf >trial-site.conf
echo "events {} http { include $PWD/trial-site.conf; }" >trial.conf
nginx -q -t -c "$PWD/trial.conf" || fail "The new nginx configuration is invalid, and was not installed."

upload=/home/deploy/releases/$RELEASE.tar
[ -d "/var/www/doorman/$RELEASE" ] || bash lay-out-site.sh "$upload" "/var/www/doorman/$RELEASE"
rm -f "$upload"

service_user doorman-pages
point /var/www/doorman/pages "$RELEASE/pages"
install -m 644 doorman-pages.service /etc/systemd/system/
systemctl daemon-reload
# The facts may still be an older release's. The doorman's step computes them again, and then insists on the pages.
systemctl restart doorman-pages || echo "The pages go without the repositories' facts until the next refresh."

install -m 644 origin.pem chat.conf /etc/nginx/doorman/
install -m 644 site.conf /etc/nginx/conf.d/doorman.conf
# Debian's default site holds port 80, which certbot needs.
rm -f /etc/nginx/sites-enabled/default

# An earlier configuration may not find its way in the new files, so they wait until its workers take no more requests.
workers() { pgrep --exact --full 'nginx: worker process' || true; }
workers >earlier-workers
has_reloaded() { ! workers | grep -qxFf earlier-workers; }
systemctl reload-or-restart nginx || fail "nginx did not start." nginx
within 60 has_reloaded || fail "nginx did not take its new configuration." nginx

point /var/www/doorman/retired "$RELEASE/retired"
point /var/www/doorman/current "$RELEASE/live"
find /var/www/doorman -mindepth 1 -maxdepth 1 -type d ! -name "$RELEASE" -exec rm -rf {} +
