#!/bin/sh
# run [FILTER] [OPTIONS]   the benchmark; --help lists the options
# run demo FILE            the demo
# run doctor               the check of the device
# run transfers [OPTIONS]  transfers and the out-of-core algorithms
# run tune [OPTIONS]       the tuner

here=$(dirname "$(readlink -f "$0")")
if [ "$1" = demo ] || [ "$1" = doctor ] || [ "$1" = transfers ] || [ "$1" = tune ]; then
    program=$1
    shift
    exec "$here/bin/$program" "$@"
fi
exec "$here/bin/bench" "$@"
