#!/bin/sh
# Usage: localize.sh SYSTEM ARCHIVE OBJECT COMPILER...
# Links an archive into one object, whose only global names are the ones that it exports.
set -eu
system=$1 archive=$2 object=$3
shift 3

if [ "$system" = darwin ]; then
    # Apple's linker makes hidden names local by itself.
    exec "$@" -r -nostdlib -Wl,-force_load,"$archive" -o "$object"
fi
"$@" -r -nostdlib -Wl,--whole-archive "$archive" -o "$object"

# On i686, the compiler's own helpers must stay global, because the linker keeps one copy of each.
"$("$@" -print-prog-name=objcopy)" --wildcard --keep-global-symbol='aeshash_*' \
    --keep-global-symbol='__x86.*' "$object"
