#!/usr/bin/env bash
# Installs what the benchmarks need, then runs them.
set -euo pipefail
# shellcheck source=scripts/setup/node.sh
. "$(dirname "$0")/../../scripts/setup/node.sh"

system_tools git:git ps:procps "${CHROMIUM:-chromium}:chromium"
"$ROOT/scripts/setup/ergo.sh" >/dev/null
exec node "$ROOT/rehearsal/bench/main.ts" "$@"
