#!/bin/bash
# usage: sbatch [OPTIONS] gpu.sh DECK [ARGS]
# Runs a deck with one rank for each GPU. Quintet must have been built for them.
#SBATCH --job-name=quintet
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
set -eu

# Cray's MPI takes GPU memory only with this, and only if its GTL library was linked.
# export MPICH_GPU_SUPPORT_ENABLED=1

# Each rank sees all the GPUs of its node, as copies between them require, and picks its own.
# Its cores build the tables of a nucleus and the graphs of a sweep.
srun --gpu-bind=none --cpus-per-task="$SLURM_CPUS_PER_TASK" quintet "$@"
