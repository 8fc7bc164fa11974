#!/usr/bin/env bash
# Installs what the tests need, then runs every check. Given test files, it runs only those.
# With --quick, it runs the tests that start no service: all but *.system.test.ts.
set -euo pipefail
# shellcheck source=scripts/setup/node.sh
. "$(dirname "$0")/setup/node.sh"
cd "$ROOT"

# Each test file, and each command that one runs, would otherwise strip the same types again.
export NODE_COMPILE_CACHE=$ROOT/node_modules/.cache/compiled

run_tests() { exec node --test --test-reporter=spec --test-concurrency=2 --test-timeout=540000 "$@"; }

if [ "$*" = --quick ]; then
  system_tools git:git ssh-keygen:openssh-client openssl:openssl curl:curl pgrep:procps
  run_tests '{agent,infra,rehearsal,scripts,web}/**/!(*.system).test.ts'
fi

system_tools git:git ssh-keygen:openssh-client openssl:openssl curl:curl pgrep:procps shellcheck:shellcheck \
  nginx:nginx irssi:irssi tmux:tmux "${CHROMIUM:-chromium}:chromium"
system_tools radicale:radicale radicale:python3-tz # Debian leaves the service disabled. Zone names need pytz.
scripts/setup/ergo.sh >/dev/null
scripts/setup/mail-servers.sh
scripts/setup/ntfy.sh >/dev/null
# shellcheck source=scripts/setup/pulumi.sh
. scripts/setup/pulumi.sh
PATH=$ROOT/node_modules/.bin:$PATH

if [ $# -eq 0 ]; then
  say "Format and lint"
  biome ci --error-on-warnings
  say "Types"
  tsc
  tsc --project web/browser
  say "Shell scripts"
  find .ci cloud-init infra rehearsal scripts -type f \( -name '*.sh' -o -name run -o -name doorman -o -name doorman-harden \) \
    -exec shellcheck --external-sources {} +
  say "Workflows"
  scripts/setup/actionlint.sh
  actionlint .github/workflows/*.yml
  set -- '{agent,infra,rehearsal,scripts,web}/**/*.test.ts'
fi
run_tests "$@"
