#!/usr/bin/env bash
# Starts the policy pack as Pulumi's Node language host would, for a CLI that lacks it. The engine passes its address.
set -euo pipefail
cd "$(dirname "$0")/../../infra/policy"
exec node ../../node_modules/@pulumi/pulumi/cmd/run-policy-pack "$1" .
