#!/bin/bash
# Builds an index under Slurm. At the wall-time limit the job requeues itself and resumes.
#
#     sbatch --nodes=4 --ntasks-per-node=32 cluster/slurm.sbatch INPUT... -o INDEX [OPTION...]
#
# Read from the environment:
#     MPINDEX        the program; mpindex on the PATH by default
#     LAUNCHER       srun (the default), or mpirun where Slurm lacks PMIx
#     MAX_RESTARTS   how often the job may requeue itself; 20 by default
#
#SBATCH --job-name=mpindex
#SBATCH --time=04:00:00
#SBATCH --mem-per-cpu=1G
#SBATCH --output=mpindex-%j.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
set -euo pipefail

case ${LAUNCHER:-srun} in
    srun) launcher=(srun --mpi=pmix --kill-on-bad-exit) ;;
    mpirun) launcher=(mpirun) ;;
    *) echo "LAUNCHER is '$LAUNCHER'; it must be srun or mpirun" >&2 && exit 2 ;;
esac

# Finished slices are safe on disk at every moment, so there is nothing to save first.
requeue() {
    if ((${SLURM_RESTART_COUNT:-0} < ${MAX_RESTARTS:-20})); then
        echo "The time limit is near: requeueing job $SLURM_JOB_ID" >&2
        scontrol requeue "$SLURM_JOB_ID" || true
    else
        echo "The time limit is near and no restart is left. Submit the same command again to go on." >&2
    fi
    wait "$build"
    exit
}

# A shell runs its traps only while it waits for a job in the background.
"${launcher[@]}" "${MPINDEX:-mpindex}" build "$@" &
build=$!
trap requeue USR1
wait "$build"
