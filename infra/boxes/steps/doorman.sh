#!/usr/bin/env bash
# Starts the doorman's release and mirrors the repositories. Gives the problems with any of them.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

service_user doorman
service_user doorman-mirror
unpack_release
go_live doorman "Joined #lobby"

systemctl restart doorman-mirror || fail "Could not mirror the repositories." doorman-mirror
systemctl start doorman-pages || fail "Could not write the site's pages." doorman-pages
systemctl enable --quiet --no-reload doorman-mirror.timer
systemctl start doorman-mirror.timer
node -e 'for (const problem of require(process.argv[1]).problems) console.log(problem)' /var/lib/doorman-mirror/catalog.json >&3
