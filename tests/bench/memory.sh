#!/usr/bin/env bash
# Prints the answers on constant and shared memory, L2, the TLBs and the host link beside those of
# plain CUDA, and then the hardware counters behind misaligned warps, tables and staging.
# Usage: memory.sh [FOLDER], where FOLDER holds the programs (default: build). It needs ncu.
set -euo pipefail
bin=${1:-build}

"$bin/plain_memory"
for probe in "size --path constant" "latency --path shared" "l2 --path global" "tlb --path global" \
  "link --path global"; do
  read -ra words <<<"$probe"
  "$bin/texprobe" probe "${words[@]}" --quiet | sed '/^Measured/,$d'
done

by_launch() {
  awk -F'","' '/^"[0-9]/ { gsub(/[",]/, "", $NF); gsub(/"/, "", $1); row[$1] = row[$1] " " $NF; last = $1 + 0 }
               END { for (i = 0; i <= last; ++i) print " ", row[i] }'
}

# count KERNEL METRICS PROBE...; a line for each launch of KERNEL, with its metrics by name.
count() {
  local kernel=$1 metrics=$2
  shift 2
  echo "probe $*: $(tr , '\n' <<<"$metrics" | sort | paste -sd' ')"
  ncu --clock-control none --cache-control none --csv --print-units base --metrics "$metrics" \
    --kernel-name "$kernel" --launch-count 12 "$bin/texprobe" probe "$@" --quiet --json /dev/null |
    by_launch
}

echo "plain columns, twice at each offset: sectors looked up, those that missed, and requests to L2"
ncu --clock-control none --cache-control none --kernel-name columns --csv --print-units base \
  --metrics l1tex__t_sectors.sum,l1tex__t_sectors_lookup_miss.sum,lts__t_requests_srcunit_tex.sum \
  "$bin/plain_memory" | by_launch
count table_kernel l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum,smsp__inst_executed_op_shared_ld.sum \
  spread --path shared
for stride in 1 32 33; do
  count staging_kernel l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum,smsp__inst_executed_op_shared_st.sum \
    staging --method load --texel-bytes 4 --level l2 --stride "$stride" | sed -n '1p;$p'
done
for method in load texture cp.async tensor; do
  count staging_kernel dram__bytes_read.sum,gpu__time_duration.sum,l1tex__m_xbar2l1tex_read_bytes.sum \
    staging --method "$method" --texel-bytes 16 --level l2 | sed -n '1p;$p'
done
