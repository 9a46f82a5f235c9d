#!/usr/bin/env bash
# Holds the limit that `advise` names for each case of limit_kernels to Nsight Compute's breakdown. It
# must be right for 85%, and where reads are the limit, the time that it predicts must be within 10%
# at the median and 25% at worst.
# Usage: limits.sh [FOLDER [KEEP]], where FOLDER holds texprobe and limit_kernels (default: build).
# The recordings and the counters go to KEEP; if they are there already, no GPU is needed.
set -euo pipefail
bin=$(realpath "${1:-build}")
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
keep=$(realpath "${2:-$work}")
cd "$work"
if [ ! -s "$keep/cases" ]; then
  "$bin/limit_kernels" capture >"$keep/cases"
  while read -r name kernel; do
    # Only the kernel as it is is explained, since no other block or path is allowed.
    "$bin/texprobe" advise --source "$here/limit_kernels.cu" --kernel "$kernel" --launch "$name" \
      --block 16x16 --path surface --quiet --record "$keep/$name.json" >/dev/null
  done <"$keep/cases"
  share=avg.pct_of_peak_sustained_elapsed
  ncu --clock-control none --cache-control none --csv --metrics \
    "breakdown:sm__throughput.$share,breakdown:gpu__compute_memory_throughput.$share,breakdown:l1tex__throughput.$share" \
    "$bin/limit_kernels" >"$keep/counters.csv"
fi

# The busiest unit of each second run. L1's data stage is as busy as the texture unit unless banks
# conflict, and a kernel that keeps no unit 55% busy is waiting.
awk -F'","' '$1 ~ /^"[0-9]+$/ && substr($1, 2) % 2 == 1 {
    run = (substr($1, 2) - 1) / 2; name = $(NF - 2); value = $NF + 0
    kind = name ~ /^(dram|fbpa)/ ? "dram" : name ~ /^(lts|l1tex__m_)/ ? "l2" : \
           name ~ /^l1tex__(f_|tex)/ ? "texture" : name ~ /^l1tex/ ? "l1" : \
           name ~ /^sm__(issue|inst_exec|pipe)/ ? "issue" : ""
    if (kind != "" && value > busy[run, kind]) busy[run, kind] = value
    runs = run + 1
  }
  END {
    split("l1 issue l2 dram", kinds, " ")
    for (run = 0; run < runs; ++run) {
      best = "texture"
      for (k = 1; k <= 4; ++k) if (busy[run, kinds[k]] > busy[run, best]) best = kinds[k]
      most = busy[run, best]
      if (best == "l1" && most < 1.15 * busy[run, "texture"]) best = "texture"
      print (most < 55 ? "latency" : best), int(most)
    }
  }' "$keep/counters.csv" >counted

while read -r name _; do
  line=$("$bin/texprobe" analyze "$keep/$name.json" --json - --quiet | grep '"advise.limit"' | grep '"untouched"')
  field() { grep -oP "\"$1\":\"?\K[\w.]+" <<<"$line" || echo "$2"; }
  echo "$name $(field value undetermined) $(field share 0)"
done <"$keep/cases" | paste -d' ' - counted | sort -k3,3nr | awk '
  { printf "%-18s %-13s %3.0f%%   counters: %-8s %3d%%%s\n", $1, $2, 100 * $3, $4, $5, $2 == $4 ? "" : "   <-"
    right += $2 == $4
    if ($2 ~ /^(texture|l1|l2|dram)$/) errors[++reads] = 1 - $3 }
  END {
    middle = errors[int(reads / 2) + 1]
    printf "%d of %d agree. Where reads are the limit, the time is within %.0f%% at the median and %.0f%% at worst.\n",
      right, NR, 100 * middle, 100 * errors[reads]
    exit !(right >= 0.85 * NR && middle <= 0.1 && errors[reads] <= 0.25)
  }'
