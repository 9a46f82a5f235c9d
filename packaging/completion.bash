# shellcheck shell=bash
# Bash completion for texprobe. It reads the program's own help, so the two cannot disagree.

# The values of an option that takes names.
_texprobe_values() {
  case $1 in
    --path) echo global ldg tex1d pitch2d array2d array3d layered surface constant shared all ;;
    --walk) echo sequential random ;;
    --axis) echo x y z ;;
    --level) echo l1 l2 dram ;;
    --transfer) echo read write copy mixed ;;
    --filter) echo point linear ;;
    --order) echo row column tile morton run ;;
    --binding) echo parameter constant pointer lane ;;
    --mapping) echo warp thread ;;
    --texel-bytes) echo 1 2 4 8 16 ;;
    --device) echo 0 model ;;
  esac
}

_texprobe() {
  local program=$1 current=$2 previous=$3 command=() head='' words
  program=${program/#\~/$HOME}
  ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
  local nested=0
  [[ ${command[*]} == probe || ${command[*]} == lab ]] && nested=1
  ((nested && COMP_CWORD > 2)) && command+=("${COMP_WORDS[2]}")

  if [[ $current == -* ]]; then
    words=$("$program" "${command[@]}" --help 2>/dev/null | sed -nE 's/^  (-. \[ )?(--[a-z-]+).*/\2/p')
    ((COMP_CWORD > 1)) || words='--help --version'
  elif ((COMP_CWORD == 1 + nested)); then
    words=$("$program" "${command[@]}" --help 2>/dev/null |
      awk '/^  (command|probe|action) / && !seen++ { table = 1; next } !NF { table = 0 } table { print $1 }')
  elif [[ ${command[*]} == advise && $previous != -* ]]; then
    words='stencil2d stencil3d rotate raymarch gather'
  else
    words=$(_texprobe_values "$previous")
    # Only the last item of a list is completed.
    [[ $current == *,* ]] && head=${current%,*},
  fi
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${current#"$head"}")
}

# Where nothing matches, bash offers file names.
complete -o default -F _texprobe texprobe
