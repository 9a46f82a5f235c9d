#!/usr/bin/env bash
# Sets the cost of a few warps beside what Nsight Compute counts for each of their fetches.
# Usage: warp_counters.sh [FOLDER], where FOLDER holds texprobe (default: build).
set -euo pipefail
texprobe=${1:-build}/texprobe
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
metrics=smsp__inst_executed_op_texture.sum,smsp__inst_executed_op_global_ld.sum,l1tex__t_output_wavefronts.sum
metrics+=,l1tex__data_pipe_tex_wavefronts.sum,l1tex__m_xbar2l1tex_read_sectors.sum

# Each case has a path, a level, and lane i's x and y as expressions of awk.
printf '%-8s %-5s %-16s %7s %11s %12s %13s\n' path level lanes cycles "tag passes" "data passes" "L2's sectors"
while read -r path level x y; do
  awk "BEGIN { for (n = 0; n < 8192; n++) { i = n % 32; print $x \",\" $y } }" >"$work/trace.csv"
  command=("$texprobe" probe warp --trace "$work/trace.csv" --size 2432x64 --path "$path" --level "$level" --quiet)
  "${command[@]}" --csv - >"$work/costs.csv"
  cycles=$(awk -F, 'NR == 2 { print $NF }' "$work/costs.csv")
  # The search for the rule comes first, and the trace in other orders last.
  later=$(tail -n +2 "$work/costs.csv" | cut -d, -f1 | sort -u | wc -l)
  ncu --clock-control none --cache-control none --csv --page raw --print-units base -k regex:placings \
    --metrics "$metrics" --log-file "$work/counters.csv" "${command[@]}" >/dev/null
  # Its columns are the metrics in alphabetical order.
  grep '^"[0-9]' "$work/counters.csv" | tail -n "$later" | head -n 1 | sed 's/","/;/g; s/[",]//g' |
    awk -F';' -v name="$(printf '%-8s %-5s %-16s %7s' "$path" "$level" "$x,$y" "$cycles")" '{
      fetches = $(NF - 1) + $NF
      printf "%s %11.1f %12.1f %13.1f\n", name, $(NF - 2) / fetches, $(NF - 4) / fetches, $(NF - 3) / fetches }'
done <<'CASES'
array2d l1 i*13%32 0
array2d l1 i*4 0
tex1d l1 0 i
global l2 i*8 0
CASES
