#!/usr/bin/env bash
# The faults that only a whole process can meet: signals, a closed pipe, and a file that cannot grow.
# Usage: process_test.sh TEXPROBE
set -euo pipefail
texprobe=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "the check on line $LINENO failed" >&2' ERR
cd "$work"

# Without job control, a background job would ignore Ctrl-C.
set -m
mkfifo log
for signal in INT TERM; do
  "$texprobe" characterize --device model >summary 2>log &
  while read -r line; do
    [[ $line != *'] size' ]] || kill -s "$signal" $!
  done <log
  status=0
  wait $! || status=$?
  test "$(kill -l "$status")" = "$signal"
  test ! -s summary
  folder=$(find . -maxdepth 1 -name 'texprobe-out*' | sort | tail -n 1)
  "$texprobe" analyze "$folder" --json - --quiet | cmp - "$folder/findings.json"
  grep -q 'this recording is unfinished' "$folder/findings.json" "$folder/report.html"
done
"$texprobe" characterize --resume --quiet >summary
test "$(grep -l unfinished texprobe-out*/recording.json)" = texprobe-out/recording.json
grep -q locality.window texprobe-out-2/findings.json

# While a run is under way no other may have its file, and killing it loses only the last probe.
"$texprobe" characterize --device model --out killed --quiet >summary &
until [ -s killed/recording.json ]; do sleep 0.01; done
kill -s STOP $!
for rival in 'characterize --out killed' 'probe size --record killed/recording.json'; do
  status=0
  # shellcheck disable=SC2086
  "$texprobe" $rival --force --device model 2>errors || status=$?
  test "$status" = 2
  grep -q 'another texprobe is measuring' errors
done
kill -s KILL $!
while kill -0 $! 2>/dev/null; do sleep 0.01; done
grep -q 'the process was killed' killed/recording.json
"$texprobe" characterize --resume killed --quiet >summary
grep -q locality.window killed/findings.json

# A recording that does not fit leaves the old one with its own findings.
cp -r killed before
status=0
(ulimit -f 100 && exec "$texprobe" characterize --device model:ways=8 --path tex1d --out killed --force 2>errors >summary) ||
  status=$?
test "$status" = 1
grep -q 'the recording that is there stays' errors
diff -r -x unfinished before killed

# The reader has left before anything is written.
exec {closed}> >(true)
wait $!
for command in 'analyze builtin:labs --json - --csv points.csv' 'probe size --help' 'lab sheet 2' \
  'report builtin:h100 -o -' 'export accel-sim builtin:h100' \
  'probe size --device model --record - --csv /dev/stdout --json findings.json'; do
  # shellcheck disable=SC2086
  "$texprobe" $command --quiet 1>&"$closed" 2>errors
  test ! -s errors
done
test -s points.csv
test -s findings.json
status=0
"$texprobe" lab list >/dev/full 2>errors || status=$?
test "$status" = 1
grep -q 'cannot write to standard output' errors

mkdir small
cp points.csv small/
chmod 600 small/points.csv
status=0
(ulimit -f 8 && exec "$texprobe" analyze builtin:h100 --csv small/points.csv --force 2>errors >/dev/null) || status=$?
test "$status" = 1
grep -q 'cannot write small/points.csv: File too large' errors
cmp points.csv small/points.csv
test "$(ls -A small)" = points.csv
"$texprobe" analyze builtin:h100 --csv small/points.csv --force --quiet >/dev/null
test "$(stat -c %a small/points.csv)" = 600

# A large input is refused without memory for all of it, even if only its end is past a limit.
# AddressSanitizer cannot start under such a limit.
if grep -q __asan_init "$texprobe"; then most_kib=hard; else most_kib=195000; fi
refused_in_200_mb() {
  (ulimit -d "$most_kib" && exec "$texprobe" "${@:2}" 2>errors) || true
  grep -q "$1" errors
}
blanks() { head -c "$1" /dev/zero | tr '\0' ' '; }
{ echo '{"a":' && blanks 230000000 && printf '[%.0s' {1..40}; } >deep.json
refused_in_200_mb 'deep.json: line 2: the JSON nests more than' analyze deep.json
refused_in_200_mb 'line 2: the JSON nests more than' analyze <(cat deep.json)
refused_in_200_mb 'line 33554433: a table may have' advise --trace <(yes 123,45)

# A stream too long to wait in memory arrives whole.
{ blanks 20000000 && cat texprobe-out-2/recording.json; } |
  "$texprobe" analyze /dev/stdin --json - --quiet | cmp - texprobe-out-2/findings.json
