# shellcheck shell=bash
# Puts the Pulumi CLI on PATH for the tests and the rehearsal. Sourced after tools.sh.

PULUMI_MINIMUM=3.252.0 # Earlier engines forget an import id, and then replace the resource with itself.
PULUMI_PINNED=$(awk '$1 == "github.com/pulumi/pulumi/pkg/v3" { print $2 }' "$ROOT/scripts/setup/pulumi/go.mod")
export PULUMI_SKIP_UPDATE_CHECK=true

if ! { have pulumi && at_least $PULUMI_MINIMUM "$(pulumi version)"; }; then
  # Not in the tools' bin folder: built from Go, it has no Node language host, and must not hide an installation that does.
  PATH=$TOOLS/pulumi/bin:$PATH
  mkdir -p "$TOOLS/pulumi/bin"
  if have go; then
    go_build "$ROOT/scripts/setup/pulumi" "$TOOLS/pulumi/bin/pulumi" \
      -ldflags "-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$PULUMI_PINNED" \
      github.com/pulumi/pulumi/pkg/v3/cmd/pulumi
  elif [ ! -x "$TOOLS/pulumi/bin/pulumi" ]; then
    say "Installing Pulumi $PULUMI_PINNED with its own installer into $TOOLS"
    curl -fsSL --connect-timeout 20 https://get.pulumi.com |
      sh -s -- --version "${PULUMI_PINNED#v}" --install-root "$TOOLS/pulumi" --no-edit-path >&2 ||
      fail "Could not install Pulumi. Get it from https://www.pulumi.com/docs/install/, then run this again."
  fi
  hash -r
fi
