#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL server on loopback, which GATEHOUSE_TEST_POSTGRES names.
set -euo pipefail

bin=$(dirname "$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -1)")
[ -x "$bin/initdb" ] || { echo 'PostgreSQL is not installed: initdb was not found.' >&2; exit 1; }
cluster=$(mktemp -d)
port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { process.stdout.write(String(s.address().port)); s.close(); })")

# PostgreSQL does not run as root.
as_owner() (cd /; if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi)
[ "$(id -u)" != 0 ] || chown postgres "$cluster"
trap 'as_owner "$bin/pg_ctl" -D "$cluster" -m immediate stop >/dev/null; rm -rf "$cluster"' EXIT

as_owner "$bin/initdb" -D "$cluster" -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
as_owner "$bin/pg_ctl" -D "$cluster" -o "-h 127.0.0.1 -p $port -k $cluster" -l "$cluster/log" -w start >/dev/null
GATEHOUSE_TEST_POSTGRES="postgres://postgres@127.0.0.1:$port/postgres" "$@"
