# shellcheck shell=sh disable=SC2016
# The command of every step: unpack standard input into memory, run the script in it under a deadline, and clean up.
# What Pulumi records as done must outlast a power cut, hence the sync.
sudo -n sh -ec 'cd "$(mktemp -d /run/doorman-step.XXXXXX)"; trap "rm -rf $PWD" EXIT; base64 -d | tar -xm; timeout --verbose 30m bash step.sh </dev/null; sync'
