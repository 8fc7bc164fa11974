#!/usr/bin/env bash
# Installs what a preview needs, then runs it.
set -euo pipefail
# shellcheck source=scripts/setup/node.sh
. "$(dirname "$0")/../../scripts/setup/node.sh"

case " $* " in *" --help "* | *" -h "*) exec node "$ROOT/scripts/preview/main.ts" --help ;; esac

system_tools git:git ssh-keygen:openssh-client openssl:openssl
# shellcheck source=scripts/setup/pulumi.sh
. "$ROOT/scripts/setup/pulumi.sh"
exec node "$ROOT/scripts/preview/main.ts" "$@"
