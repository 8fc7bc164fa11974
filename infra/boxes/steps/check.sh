#!/usr/bin/env bash
# Succeeds once the doorman answers through nginx and the model's API can be reached.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

node probe.cjs "$SITE_NAME" </etc/doorman/doorman.json ||
  fail "The system is not ready." doorman ergochat nginx
