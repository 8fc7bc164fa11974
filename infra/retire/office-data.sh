# shellcheck shell=sh
# Run as root on the office: `snapshot` writes the data to standard output, and `restore [DAY]` brings it back.
set -eu
database=/var/lib/secretary/secretary.db
if [ "$1" = restore ]; then
  trap "systemctl start secretary" EXIT
  trap "exit 1" HUP INT PIPE TERM
  systemctl stop secretary
elif [ ! -e $database ]; then
  # The secretary has never run.
  exit 0
fi
cd /
umask 077
runuser -u secretary -- node /opt/doorman/current/bin/backup.cjs $database "$@"
