#!/usr/bin/env bash
# Runs `advise` on the three programs of examples/, and builds each again with the emitted code. The
# advice must come within 5% of the best variant by hand in 15 s, and the emitted code within 5% of it.
# Usage: real_kernels.sh [FOLDER], where FOLDER holds texprobe and hand_variants (default: build).
set -euo pipefail
bin=$(realpath "${1:-build}")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
compile() { nvcc -O2 -arch=native -I "$root/include" "$1" -o "$2"; }
for name in raymarch advection stereo; do compile "$root/examples/$name.cu" "$name" & done
"$bin/hand_variants" >by_hand
wait
for name in raymarch advection stereo; do "./$name"; done

cat >timed.cuh <<'END'
#include <cstdio>
#include <tuple>
template <class Launch>
void print_time(Launch launch) {
  cudaEvent_t events[2];
  for (cudaEvent_t& event : events) {
    for (int i = 0; i < 30; ++i) launch();
    cudaEventCreate(&event);
    cudaEventRecord(event);
  }
  float milliseconds = 0;
  cudaEventSynchronize(events[1]);
  cudaEventElapsedTime(&milliseconds, events[0], events[1]);
  std::printf("emitted %.1f\n", 1000 * milliseconds / 30);
}
END

status=0
# try PROGRAM KERNEL LAUNCH N, where the launch is the program's Nth.
try() {
  local start=$EPOCHREALTIME seconds copying
  "$bin/texprobe" advise --source "$root/examples/$1.cu" --kernel "$2" --launch "$3" --quiet \
    --emit "$3.cuh" --json "$3.json"
  seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
  copying=$(grep -om1 'launcher.copy_textures([^)]*)' "$3.cuh" | sed -E 's/argument([0-9]+)/std::get<\1>(all)/g' || true)
  sed -E "/^__global__/,/^}/ { s/^__global__/#include \"$3.cuh\"\n&/; s/^}/}\n#include \"$3.cuh\"/ }
    1 i #include \"timed.cuh\"
    s/$2<<<grid, block>>>\((.*)\);/tuned_$2::Launcher launcher; auto all = std::make_tuple(\1); $copying; print_time([\&] { launcher.launch(grid, \1); });/" \
    "$root/examples/$1.cu" >"$3.cu"
  compile "$3.cu" tuned
  ./tuned | tee tuned.txt | grep -v '^emitted'
  awk -v launch="$3" -v seconds="$seconds" -v emitted="$(grep '^emitted' tuned.txt | sed -n "$4s/.* //p")" \
    -v advised="$(grep -om1 '"time_us":[0-9.]*' "$3.json" | cut -d: -f2)" '
    $2 == launch && $3 ~ /^original/ { original = $4 }
    $2 == launch && (!best || $4 < best) { best = $4 }
    END {
      printf "%s: as it is %.0f us, by hand %.0f, advised %.0f in %.1f s, emitted %.0f\n\n",
        launch, original, best, advised, seconds, emitted
      exit !(advised <= 1.05 * best && seconds <= 15 && emitted <= 1.05 * advised && emitted >= 0.95 * advised)
    }' by_hand || status=1
}

try raymarch raymarch along_z 1
try raymarch raymarch along_x 2
try advection advect flow 1
try stereo match pair 1
"$bin/texprobe" advise --source "$root/examples/raymarch.cu" --kernel raymarch --launch along_z --launch along_x --quiet
exit "$status"
