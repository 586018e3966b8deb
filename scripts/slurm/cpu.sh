#!/bin/bash
# usage: sbatch [OPTIONS] cpu.sh DECK [ARGS]
# Runs a deck on CPU nodes, with a few ranks on each and a thread on each core.
#SBATCH --job-name=quintet
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=8
#SBATCH --hint=nomultithread
#SBATCH --time=01:00:00
set -eu

export OMP_PLACES=cores OMP_PROC_BIND=close
# Some versions of srun do not take the count of CPUs from sbatch.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" quintet "$@" --threads "$SLURM_CPUS_PER_TASK"
