#!/usr/bin/env bash
# Succeeds once a visitor can get an answer and the model's API can be reached.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

node --use-openssl-ca probe.cjs "$SITE_NAME" "$IRC_NAME" </etc/doorman/doorman.json ||
  fail "The system is not ready." doorman ergochat nginx
