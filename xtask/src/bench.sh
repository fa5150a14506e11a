#!/bin/sh
# run [FILTER] [OPTIONS]    the benchmark; --help lists the options
# run break_even [OPTIONS]  the lengths from which the device beats the host
# run demo FILE             the demo
# run doctor                the check of the device
# run transfers [OPTIONS]   transfers and the out-of-core algorithms
# run tune [OPTIONS]        the tuner

here=$(dirname "$(readlink -f "$0")")
case $1 in
break_even | demo | doctor | transfers | tune)
    program=$1
    shift
    exec "$here/bin/$program" "$@"
    ;;
esac
exec "$here/bin/bench" "$@"
