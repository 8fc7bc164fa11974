#!/usr/bin/env bash
# Starts the daily copies of the secretary's database, and makes the first.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

install -m 644 secretary-backup.service secretary-backup.timer /etc/systemd/system/
systemctl enable --quiet --now secretary-backup.timer
systemctl start secretary-backup.service || fail "Could not copy the database." secretary-backup
