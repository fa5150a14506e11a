#!/bin/sh
# Runs clkit's device tests. Arguments go to every test program: a filter, --list, --skip and so on.

here=$(dirname "$(readlink -f "$0")")
# Naming the GPU makes a missing driver fail, where a CPU runtime would otherwise stand in.
export CLKIT_DEVICE="${CLKIT_DEVICE:-gpu}"
export CLKIT_TEST_SCALE="${CLKIT_TEST_SCALE:-@SCALE@}"
echo "CLKIT_DEVICE=$CLKIT_DEVICE CLKIT_TEST_SCALE=$CLKIT_TEST_SCALE (set either to change it)"

failed=
for program in "$here"/bin/*; do
    name=$(basename "$program")
    echo "---- $name"
    "$program" "$@" || failed="$failed $name"
done

if [ -n "$failed" ]; then
    echo "FAILED:$failed"
    exit 1
fi
echo "All test programs passed."
