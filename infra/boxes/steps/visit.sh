#!/usr/bin/env bash
# Succeeds once a visitor can get an answer by the public names. Gives what could not be tried.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

node --use-openssl-ca probe.cjs <visit.json >&3 ||
  fail "The edge answers by itself, but not from outside. Look at the zone's records and rules, and at the firewalls."
