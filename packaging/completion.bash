# shellcheck shell=bash
# Bash completion for texprobe. It reads the program's own help, so the two cannot disagree.

# _texprobe_choices START PROGRAM COMMAND...: the names after "Choose from" in the part of the help
# that begins with START, which is an option or "Usage:".
_texprobe_choices() {
  "${@:2}" --help 2>/dev/null |
    awk -v start="$1" '/^(  -|Usage:|Options|Example:)/ { wanted = $1 == start } wanted' |
    tr -s ' \n' ' ' | sed -nE 's/.*Choose from ([^.]*)\..*/\1/p' | tr -d ,
}

_texprobe() {
  local program=$1 current=$2 previous=$3 command=() head='' words
  program=${program/#\~/$HOME}
  ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
  local nested=0
  [[ ${command[*]} == probe || ${command[*]} == lab ]] && nested=1
  ((nested && COMP_CWORD > 2)) && command+=("${COMP_WORDS[2]}")

  if [[ $current == -* ]]; then
    words=$("$program" "${command[@]}" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
    ((COMP_CWORD > 1)) || words='--help --version'
  elif ((COMP_CWORD == 1 + nested)); then
    words=$("$program" "${command[@]}" --help 2>/dev/null |
      awk '/^  (command|probe|action) / && !seen++ { table = 1; next } !NF { table = 0 } table && /^  [a-z]/ { print $1 }')
  elif [[ ${command[*]} == advise && $previous != -* ]]; then
    words=$(_texprobe_choices Usage: "$program" advise)
  elif [[ $previous == --device ]]; then
    words='0 model'
  else
    words=$(_texprobe_choices "$previous" "$program" "${command[@]}")
    # Only the last item of a list is completed.
    [[ $current == *,* ]] && head=${current%,*},
  fi
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${current#"$head"}")
}

# Where nothing matches, bash offers file names.
complete -o default -F _texprobe texprobe
