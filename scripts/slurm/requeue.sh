#!/bin/bash
# usage: sbatch [OPTIONS] requeue.sh DECK [ARGS]
# Runs a deck that outlasts the time limit. It stops with a checkpoint, and is queued again.
#SBATCH --job-name=quintet
#SBATCH --ntasks=16
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

left=$(squeue --noheader --job "$SLURM_JOB_ID" --format %L)
case $left in
  *:*:*) limit=(--walltime "$left") ;;
  *:*) limit=(--walltime "0:$left") ;; # under an hour, squeue gives MM:SS
  *) limit=() ;;                       # UNLIMITED
esac

export OMP_PLACES=cores OMP_PROC_BIND=close
cpus=${SLURM_CPUS_PER_TASK:-1}
srun --cpus-per-task="$cpus" quintet "$@" --threads "$cpus" --restart "${limit[@]}"
status=$?
# A job that was cancelled also ends with 75, but Slurm does not queue that again.
((status != 75)) || scontrol requeue "$SLURM_JOB_ID"
exit $status
