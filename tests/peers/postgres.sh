#!/bin/sh
# Usage: postgres.sh FOLDER PORT [SERVER OPTION...]
# Runs Debian's PostgreSQL, or the one in PG_BIN, on loopback. Its database `hub` belongs to `admin`, who is no superuser
# and has the password `admin`. `postgres` needs no password, on the socket in FOLDER.
set -eu
if [ "$(id -u)" = 0 ]; then
    # PostgreSQL refuses to run as root.
    exec unshare --map-user=nobody "$0" "$@"
fi
folder=$1 port=$2
shift 2
bin=${PG_BIN:-$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)}
if [ ! -d "$folder" ]; then
    "$bin/initdb" --no-sync --encoding=UTF8 --locale=C --username=postgres --auth-local=trust \
        --auth-host=scram-sha-256 "$folder"
    echo 'host all all samehost scram-sha-256' >>"$folder/pg_hba.conf"
    printf '%s\n' "CREATE ROLE admin LOGIN CREATEROLE PASSWORD 'admin'" 'CREATE DATABASE hub OWNER admin' |
        "$bin/postgres" --single -D "$folder" postgres
fi
exec "$bin/postgres" -D "$folder" -k "$folder" -h 127.0.0.1 -p "$port" "$@"
