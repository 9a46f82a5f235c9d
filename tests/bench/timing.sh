# shellcheck shell=bash
# For the scripts that time whole processes. They set `bin` to the folder that holds stopwatch.

# timed LABEL STATUS TIMES COMMAND...: prints the command's figures, and sets `seconds` to its median
# and `megabytes` to its memory. It fails unless the command ends with STATUS.
timed() {
  local label=$1 due=$2 longest status
  shift 2
  read -r seconds longest megabytes status < <("${bin:?}/stopwatch" "$@")
  printf '%-32s median %7.3f s, longest %7.3f s, %4d MB\n' "$label" "$seconds" "$longest" "$megabytes"
  [ "$status" = "$due" ] || { echo "$label ended with status $status" >&2 && return 1; }
}

ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f", a / b }'; }
