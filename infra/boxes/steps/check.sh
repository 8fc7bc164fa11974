#!/usr/bin/env bash
# Succeeds once the doorman answers through nginx and, if there is a key, the model's API can be reached.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

node probe.cjs "$SITE_NAME" "$MODEL" </etc/doorman/doorman.json ||
  fail "The system is not ready." doorman ergochat nginx
