#!/usr/bin/env bash
# Shows with Nsight Compute's counters that each stream is served by the level that it names: the
# shares of its bytes that missed L1, that reached L2, and that crossed the DRAM bus.
# Usage: levels.sh [FOLDER], where FOLDER holds texprobe (default: build). LEVELS may name fewer.
set -euo pipefail
bin=${1:-build}
metrics=l1tex__t_sectors.sum,l1tex__t_sectors_lookup_miss.sum,lts__t_sectors_srcunit_tex.sum,dram__bytes.sum,gpu__time_duration.sum

# attempt KERNEL LEVEL ARGUMENT...; the sums leave out the first, short launches. The profiler can
# slow the launches down so much that texprobe never lengthens them, and the status is then 2.
attempt() {
  local kernel=$1 level=$2 rows=1
  shift 2
  # An array's sector has two rows, so two warps look it up.
  [[ $* != *array2d* ]] || rows=2
  ncu --clock-control none --cache-control none --csv --print-units base --metrics "$metrics" \
    --kernel-name "$kernel" --launch-skip "$skip" --launch-count 2 \
    "$bin/texprobe" probe "$@" --level "$level" --quiet --json /dev/null |
    awk -F'","' -v label="$* --level $level" -v level="$level" -v rows="$rows" -v reads="${kernel/read_kernel/}" '
      /^"[0-9]/ { gsub(/[",]/, "", $NF); count[$(NF - 2)] += $NF }
      END {
        if (count["gpu__time_duration.sum"] < 50000) exit 2
        sectors = count["l1tex__t_sectors.sum"] / rows
        missed = count["l1tex__t_sectors_lookup_miss.sum"] / sectors
        reached = count["lts__t_sectors_srcunit_tex.sum"] / sectors
        dram = count["dram__bytes.sum"] / 32 / sectors
        holds = level == "l1" ? missed < 0.05 : level == "l2" ? dram < 0.05 : dram > 0.95
        if (reads == "" && level != "l1" && (missed < 0.95 || reached < 0.95)) holds = 0
        printf "%-78s missed L1 %5.1f%%, L2 %5.1f%%, DRAM %5.1f%%%s\n", label, 100 * missed, 100 * reached, 100 * dram, holds ? "" : "  WRONG LEVEL"
        exit !holds
      }'
}

profile() {
  # It takes several launches to reach their full length, and their number varies.
  for skip in 9 5 13 9 5 13 9 5 13; do
    attempt "$@" && return
    [ $? -eq 2 ] || return 1
  done
  echo "$*: no launch of full length was profiled"
  return 1
}

status=0
for level in ${LEVELS:-l1 l2 dram}; do
  for path in global tex1d pitch2d array2d; do
    profile read_kernel "$level" bandwidth --path "$path" --texel-bytes 16 --transfer read || status=1
  done
  [ "$level" != l1 ] || continue
  for transfer in write copy; do
    profile "${transfer}_kernel" "$level" bandwidth --path global --texel-bytes 16 --transfer "$transfer" || status=1
  done
  profile store_kernel "$level" store --path global --order row || status=1
done
exit "$status"
