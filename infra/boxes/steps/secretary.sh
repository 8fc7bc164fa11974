#!/usr/bin/env bash
# Starts the secretary's release.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

service_user secretary
unpack_release
go_live secretary "Listening on" /var/lib/secretary/secretary.db
