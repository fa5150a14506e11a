#!/bin/sh
# Runs clkit's device tests. Arguments choose among them, as a test program's do: a filter, --skip NAME.

here=$(dirname "$(readlink -f "$0")")
# Naming the GPU makes a missing driver fail, where a CPU runtime would otherwise stand in.
export CLKIT_DEVICE="${CLKIT_DEVICE:-gpu}"
export CLKIT_TEST_SCALE="${CLKIT_TEST_SCALE:-@SCALE@}"
# The tests are of the shipped policies, whatever has been tuned here.
export CLKIT_TUNING_DIR="$here/untuned"
echo "CLKIT_DEVICE=$CLKIT_DEVICE CLKIT_TEST_SCALE=$CLKIT_TEST_SCALE (set either to change it)"
[ "$CLKIT_TEST_SCALE" = full ] || set -- "$@" --skip huge::

# A driver may build one program at a time in each process, so each test has a process.
one_test='if output=$("$0" --exact "$1" --include-ignored 2>&1)
    then echo "ok $1"
    elif reason=$(echo "$output" | grep "^not run to its length:")
    then echo "short $1: $reason"
    else printf "FAILED %s\n%s\n" "$1" "$output"
fi'
log=$(mktemp)
for program in "$here"/bin/*; do
    "$program" --list "$@" | sed -n 's/: test$//p' | xargs -r -n 1 -P "$(nproc)" sh -c "$one_test" "$program"
done | tee "$log"

passed=$(grep -c '^ok ' "$log")
failed=$(grep -c '^FAILED ' "$log")
short=$(grep -c '^short ' "$log")
rm "$log"
echo "$passed passed, $failed failed, $short not run to their length"
[ "$passed" -gt 0 ] && [ "$failed" -eq 0 ]
