#!/bin/sh
# run [FILTER] [OPTIONS]   the benchmark; --help lists the options
# run demo FILE            the demo

here=$(dirname "$(readlink -f "$0")")
if [ "$1" = demo ]; then
    shift
    exec "$here/bin/demo" "$@"
fi
exec "$here/bin/bench" "$@"
