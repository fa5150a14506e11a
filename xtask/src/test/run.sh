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

if [ $# -eq 0 ] && [ -x "$here/cl-conformance" ]; then
    if [ "$CLKIT_TEST_SCALE" = full ]; then depth=--full; else depth=; fi
    echo "---- cl-conformance"
    "$here/cl-conformance" run --backend emulated --quick || failed="$failed emulated"
    # `list` refuses a device without PTX.
    if "$here/cl-conformance" list --backend ptx >/dev/null 2>&1; then backend=ptx; else backend=native; fi
    "$here/cl-conformance" run --backend $backend $depth || failed="$failed $backend"
fi

if [ -n "$failed" ]; then
    echo "FAILED:$failed"
    exit 1
fi
echo "All test programs passed."
