#!/bin/sh
# Runs clkit's device tests. Arguments choose among them, as a test program's do: a filter, --skip NAME.

here=$(dirname "$(readlink -f "$0")")
# Naming the GPU makes a missing driver fail, where a CPU runtime would otherwise stand in.
export CLKIT_DEVICE="${CLKIT_DEVICE:-gpu}"
export CLKIT_TEST_SCALE="${CLKIT_TEST_SCALE:-@SCALE@}"
# The tests are of the shipped policies, whatever has been tuned here.
export CLKIT_TUNING_DIR="$here/untuned"
if [ "$CLKIT_TEST_SCALE" = full ]; then
    # A huge test takes most of the device's memory.
    jobs=1
else
    set -- "$@" --skip huge::
    jobs=$(nproc)
fi
jobs=${CLKIT_TEST_JOBS:-$jobs}
[ "$jobs" -gt 0 ] 2>/dev/null || { echo "CLKIT_TEST_JOBS must be a positive number" >&2; exit 2; }
echo "CLKIT_DEVICE=$CLKIT_DEVICE CLKIT_TEST_SCALE=$CLKIT_TEST_SCALE CLKIT_TEST_JOBS=$jobs (set any to change it)"

work=$(mktemp -d) || exit
trap 'rm -r "$work"' EXIT
trap 'exit 130' INT TERM
cp -R "$here/bin" "$work" && gzip -d "$work"/bin/* && chmod +x "$work"/bin/* || exit
# The tests of the checker look for it beside their own folder.
[ ! -e "$here/cl-conformance" ] || cp "$here/cl-conformance" "$work" || exit
for program in "$work"/bin/*; do
    "$program" --list "$@" >"$work/listing" || { echo "$program could not list its tests" >&2; exit 1; }
    sed -n "s/\(.*\): test\$/${program##*/} \1/p" "$work/listing" >>"$work/tests"
done

# A driver may build one program at a time in each process, so each test has a process.
one_test='if output=$("$0/$2" --exact "$3" --include-ignored 2>&1)
    then echo "ok $3"; echo >>"$1/passed"
    elif reason=$(echo "$output" | grep "^not run to its length:")
    then echo "short $3: $reason"; echo >>"$1/short"
    else printf "FAILED %s\n%s\n" "$3" "$output"
fi'
touch "$work/passed" "$work/short"
xargs -r -n 2 -P "$jobs" sh -c "$one_test" "$work/bin" "$work" <"$work/tests"

# A test that left no word has failed.
passed=$(wc -l <"$work/passed")
short=$(wc -l <"$work/short")
failed=$(($(wc -l <"$work/tests") - passed - short))
echo "$passed passed, $failed failed, $short not run to their length"
[ "$passed" -gt 0 ] && [ "$failed" -eq 0 ]
