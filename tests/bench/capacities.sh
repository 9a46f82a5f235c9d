# shellcheck shell=bash
# Sourced by the benchmarks.

# Prints "PATH STATUS BYTES" for each l1.capacity in the findings on standard input.
capacities() {
  sed -nE 's/.*"name":"l1\.capacity".*"path":"([a-z0-9]+)".*"status":"([a-z-]+)"(,"value":([0-9]+))?.*/\1 \2 \4/p'
}
