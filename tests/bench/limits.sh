#!/usr/bin/env bash
# Holds the limit that `advise` names to Nsight Compute's breakdown, for each case of limit_kernels and
# for two variants of each pattern in examples/. Where only `advise` names DRAM, it is right if the same
# work runs a quarter faster from L2. It must be right for 85%, and where reads are the limit, the time
# that it predicts must be within 10% at the median and 25% at worst.
# Usage: limits.sh [FOLDER [KEEP]], where FOLDER holds texprobe and limit_kernels (default: build).
# The recordings and the counters go to KEEP; if they are there already, no GPU is needed.
set -euo pipefail
bin=$(realpath "${1:-build}")
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
keep=$(realpath "${2:-$work}")
cd "$work"
share=avg.pct_of_peak_sustained_elapsed
profile() {
  ncu --clock-control none --cache-control none --csv --metrics \
    "breakdown:sm__throughput.$share,breakdown:gpu__compute_memory_throughput.$share,breakdown:l1tex__throughput.$share" \
    "$@" >>"$keep/counters.csv"
}

cat >main.cu <<'END'
#include "fast.cuh"
#include SOURCE

__global__ void kernel(advised::Image image, void* results) {
  uint3 thread;
  if (!advised::start_thread(image, thread)) return;
  auto result = pattern(thread, image);
  static_cast<decltype(result)*>(results)[advised::number_of(thread)] = result;
}

int main() {
  advised::Storage storage;
  void* results = nullptr;
  if (storage.create() ||
      cudaMalloc(&results, sizeof(float4) * advised::threads.x * advised::threads.y * advised::threads.z))
    return 1;
  for (int i = 0; i < 2; ++i) kernel<<<advised::grid, advised::block>>>(storage.image, results);
  return cudaDeviceSynchronize();
}
END
pattern() {
  local source=$here/../../examples/$1.cu example=$1 texture=$2 path
  for path in global "$texture"; do
    "$bin/texprobe" advise --source "$source" "${@:3}" --path "$path" --block 32x8 --vary none --max-error 0.01 \
      --quiet --force --emit fast.cuh --record "$keep/$example-$path.json" >/dev/null
    nvcc -std=c++17 -arch=native -DSOURCE="\"$source\"" main.cu -o main
    profile ./main
    echo "$example-$path" >>"$keep/cases"
  done
}

if [ ! -s "$keep/cases" ]; then
  "$bin/limit_kernels" capture >"$keep/cases"
  while read -r name kernel; do
    # The fewer variants there are, the sooner the kernel as it is is explained.
    "$bin/texprobe" advise --source "$here/limit_kernels.cu" --kernel "$kernel" --launch "$name" \
      --block 16x16 --path surface --quiet --record "$keep/$name.json" >/dev/null
    rm -r "$name"
  done <"$keep/cases"
  "$bin/limit_kernels" relieve >"$keep/relieved"
  profile "$bin/limit_kernels"
  pattern rays array2d --size 2048x2048 --grid 2048x180 --format f32
  pattern projection array3d --size 512x512x512 --grid 512x512x8 --address border --format f32
  pattern warp array2d --size 3840x2160 --grid 3840/PIXELSx2160 --define PIXELS=4 --format unorm8x4
  pattern backprojection layered --size 512x512 --layers 64 --grid 512x512x512/VOXELS --define VOXELS=4 --format f32
fi

# The busiest unit of each second run. L1's data stage is as busy as the texture unit unless banks
# conflict, and a kernel that keeps no unit 55% busy is waiting.
awk -F'","' '$1 ~ /^"[0-9]+$/ && substr($1, 2) % 2 == 1 {
    if (!inside) run = runs++
    inside = 1; name = $(NF - 2); value = $NF + 0
    kind = name ~ /^(dram|fbpa)/ ? "dram" : name ~ /^(lts|l1tex__m_)/ ? "l2" : \
           name ~ /^l1tex__(f_|tex)/ ? "texture" : name ~ /^l1tex/ ? "l1" : \
           name ~ /^sm__(issue|inst_exec|pipe)/ ? "issue" : ""
    if (kind != "" && value > busy[run, kind]) busy[run, kind] = value
    next
  }
  { inside = 0 }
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
  line=$("$bin/texprobe" analyze "$keep/$name.json" --json - --quiet | grep '"advise.limit"' | grep -v '"code":"variant"' | tail -1)
  field() { grep -oP "\"$1\":\"?\K[\w.]+" <<<"$line" || echo "$2"; }
  echo "$name $(field value undetermined) $(field share 0)" "$(field predicted_us 0) $(field time_us 1)" \
    "$(awk -v name="$name" '$1 == name { gain = $2 / $3 } END { print gain + 0 }' "$keep/relieved")"
done <"$keep/cases" | paste -d' ' - counted | sort -k3,3nr | awk '
  { agrees = $2 == $7 || ($2 == "dram" && $6 >= 1.25)
    printf "%-22s %-13s %3.0f%%   counters: %-8s %3d%%%s%s\n", $1, $2, 100 * $3, $7, $8,
      $6 ? sprintf("   from L2: %.2f times as fast", $6) : "", agrees ? "" : "   <-"
    right += agrees
    if ($2 ~ /^(texture|l1|l2|dram)$/) {
      error = $4 > $5 ? $4 / $5 - 1 : 1 - $4 / $5
      for (i = ++reads; i > 1 && errors[i - 1] > error; --i) errors[i] = errors[i - 1]
      errors[i] = error
    } }
  END {
    middle = errors[int(reads / 2) + 1]
    printf "%d of %d agree. Where reads are the limit, the time is within %.0f%% at the median and %.0f%% at worst.\n",
      right, NR, 100 * middle, 100 * errors[reads]
    exit !(right >= 0.85 * NR && middle <= 0.1 && errors[reads] <= 0.25)
  }'
