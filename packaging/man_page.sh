#!/usr/bin/env bash
# Writes the man page from the program's own help, so the two cannot disagree.
# Usage: man_page.sh PROGRAM FILE
set -euo pipefail
program=$1

# The names in the table of commands, probes or actions.
names_under() {
  "$program" "$@" --help | awk '/^  (command|probe|action) / && !seen++ { table = 1; next } !NF { table = 0 } table && /^  [a-z]/ { print $1 }'
}

options_of() { "$program" "$@" --help | grep -oE '^  (-., )?--[a-z-]+' | grep -oE -- '--[a-z-]+'; }

# describe SKIPPED COMMAND...: a command's help as roff, without the options that SKIPPED lists.
describe() {
  local skipped=" ${1//$'\n'/ } "
  shift
  "$program" "$@" --help | awk -v skipped="$skipped" '
    function roff(text) { gsub(/\\/, "\\e", text); gsub(/-/, "\\-", text); sub(/^ +/, "", text); sub(/ +$/, "", text); return "\\&" text }
    /^Usage: / { sub(/^Usage: /, ""); print ".SS " roff($0); next }
    /^Options( for .*)?:$|^A SWEEP is/ || !NF { next }
    /^Example:/ { print ".PP\nExample:"; hidden = 0; next }
    /^  -/ {
      match($0, /--[a-z-]+/)
      hidden = index(skipped, " " substr($0, RSTART, RLENGTH) " ")
      # Two blanks part an option and its value from their description.
      gap = index(substr($0, 3), "  ")
      if (!hidden) print ".TP\n\\fB" roff(substr($0, 3, gap)) "\\fR\n" roff(substr($0, 3 + gap))
      next
    }
    !hidden { print roff($0) }'
}

{
  cat <<ROFF
.TH TEXPROBE 1 "" "$("$program" --version)" "User Commands"
.nh
.ad l
.SH NAME
texprobe \\- show what a GPU's texture cache really does
.SH SYNOPSIS
.B texprobe
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
.B texprobe
times single fetches on an NVIDIA GPU, through global memory, textures and surfaces.
From those times it estimates the cache's size, sector, line and latencies,
and how far apart a warp's lanes may read.
Each estimate has an interval and its evidence, or says why it is undetermined.
Every command takes \\fB\\-\\-help\\fR, and \\fB\\-\\-quiet\\fR to log only errors.
.SH COMMANDS
ROFF
  for command in $(names_under); do
    case $command in
      probe) ;;
      lab) for action in $(names_under lab); do describe '--help --quiet' lab "$action"; done ;;
      *) describe '--help --quiet' "$command" ;;
    esac
  done
  mapfile -t probes < <(names_under probe)
  shared=$(for probe in "${probes[@]}"; do options_of probe "$probe"; done | sort | uniq -c |
    awk -v all="${#probes[@]}" '$1 == all { print $2 }')
  printf '.SH PROBES\nThe options that every probe takes are listed with the first.\nA SWEEP is a value, a list (1,8,32) or a range (16KiB:512KiB:4KiB, 1:1024:x2).\n'
  describe '--help --quiet' probe "${probes[0]}"
  for probe in "${probes[@]:1}"; do describe "$shared" probe "$probe" ; done
  cat <<'ROFF'
.SH EXIT STATUS
0 if done, 1 if a run or a check failed, 2 for bad usage or input, and 3 if there is no usable GPU.
.SH SIGNALS
After SIGINT, SIGTERM or SIGHUP, a run that keeps a recording saves what it has measured, and then ends.
\fBcharacterize \-\-resume\fR completes it.
.SH ENVIRONMENT
.TP
.B TEXPROBE_DEVICE
The default of \fB\-\-device\fR.
.SH FILES
.TP
.I PREFIX/share/texprobe
The manual, recordings of real GPUs, the labs, and the JSON Schemas.
ROFF
} >"$2"
