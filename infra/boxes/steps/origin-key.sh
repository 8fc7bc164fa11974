#!/usr/bin/env bash
# Makes the origin's key once, and gives a signing request that stays the same from run to run.
# shellcheck source=infra/boxes/steps/common.sh
. ./common.sh

install -d -m 700 /etc/nginx/doorman
cd /etc/nginx/doorman || exit
[ -s origin.key ] || openssl genpkey -quiet -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out origin.key
[ -s "$SITE_NAME.csr" ] || openssl req -new -key origin.key -subj "/CN=$SITE_NAME" -out "$SITE_NAME.csr"
cat "$SITE_NAME.csr" >&3
