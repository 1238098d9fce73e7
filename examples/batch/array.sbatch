#!/bin/bash
# Runs `flipd batch` as a Slurm job array, one shard for each task. The arguments are those of `flipd batch`.
#
#   id=$(sbatch --parsable --array=0-15 array.sbatch cards.json --data cards.csv)
#   sbatch --dependency=afterany:"$id" array.sbatch cards.json --data cards.csv --gallery out/cards.html
#
# The second job is no array, so it takes all rows: it renders whatever is left and writes the whole gallery.
# To run some tasks again, give the number of shards: SHARDS=16 sbatch --array=3,7 array.sbatch ...
# FLIPD names the program when it is not in PATH.
#
#SBATCH --job-name=flipd
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  shard=0/1
elif [[ -n ${SHARDS:-} ]]; then
  shard=$SLURM_ARRAY_TASK_ID/$SHARDS
elif ((SLURM_ARRAY_TASK_MAX - ${SLURM_ARRAY_TASK_MIN:-0} + 1 == SLURM_ARRAY_TASK_COUNT)); then
  shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))/$SLURM_ARRAY_TASK_COUNT
else
  echo "the array has gaps, so its size is not the number of shards; set SHARDS" >&2
  exit 2
fi

# Not every cluster confines a task to its cores, so flipd is told how many it has.
workers=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
echo "shard $shard, workers $workers"

# With --resume, a task that is requeued goes on where it stopped.
exec "${FLIPD:-flipd}" batch --shard "$shard" --workers "$workers" --resume "$@"
