#!/usr/bin/env bash
# A Slurm job array in which each task gets one GPU and a new folder of its own under results/.
#
#   sbatch --array=1-8 texprobe.sbatch labs          task N runs the commands of lab N
#   sbatch texprobe.sbatch probe size --raw          one task runs any texprobe command
#   sbatch --array=1-32 texprobe.sbatch              a survey: each task characterizes its GPU
#   texprobe compare results/JOB-*/recording.json    and this compares them
#
# texprobe must be on the PATH. It uses the first GPU that Slurm makes visible, so this script never
# sets CUDA_VISIBLE_DEVICES. Give your site's partition and account to sbatch.
#
#SBATCH --job-name=texprobe
#SBATCH --gres=gpu:1
#SBATCH --mem=2G
#SBATCH --time=00:05:00
#SBATCH --output=texprobe-%A-%a.log
#SBATCH --open-mode=append
set -euo pipefail

task=${SLURM_ARRAY_TASK_ID:-1}
mkdir -p results
# The random ending keeps a requeued task from meeting its own earlier folder.
folder=$(mktemp -d "results/${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}-$task-$SLURMD_NODENAME-XXXX")
chmod "$(umask -S)" "$folder"
where="$SLURMD_NODENAME, GPU ${SLURM_JOB_GPUS:-${CUDA_VISIBLE_DEVICES:-none}}"
echo "on $where; writing to $folder"

if [ $# -eq 0 ]; then
  texprobe characterize --out "$folder" --note "$where" >"$folder/output.txt"
elif [ "$1" = labs ]; then
  texprobe lab show "$task" --commands >"$folder/commands.sh"
  (cd "$folder" && bash -ev commands.sh >output.txt 2>&1)
else
  texprobe "$@" >"$folder/output.txt"
fi
