#!/usr/bin/env bash
# Usage: pgcrypto.sh POSTGRES_BIN NAME...
# Prints a digest and an HMAC for each name, from a server that opens no socket. See ../language.py.
set -euo pipefail

bin=$1
shift
# PostgreSQL refuses to run as root. This user can still reach root's checkout.
as_user=()
((EUID != 0)) || as_user=(setpriv --reuid=nobody "--"{inh,ambient}"-caps=+dac_override")

[[ -d data ]] || OPENSSL_CONF=/dev/null "${as_user[@]}" "$bin/initdb" --no-sync -A trust data >&2
{
    echo "CREATE EXTENSION IF NOT EXISTS pgcrypto"
    for name; do
        echo "SELECT encode(digest(m, '$name'), 'hex') || ' ' ||" \
            "encode(hmac(substr(m, 1, 1500), substr(m, 1, 200), '$name'), 'hex') AS line" \
            "FROM pg_read_binary_file('../message') AS m"
    done
} | "${as_user[@]}" "$bin/postgres" --single -F -D data -c exit_on_error=on postgres |
    sed -n 's/.*line = "\(.*\)".*/\1/p'
