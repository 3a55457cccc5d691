#!/bin/bash
# Runs a command of mpindex under Slurm. At the wall-time limit the job requeues itself, and a build or an add resumes.
#
#     sbatch --nodes=4 --ntasks-per-node=32 --mem=40G cluster/slurm.sbatch build INPUT... -o INDEX [OPTION...]
#     sbatch --ntasks=16 --mem-per-cpu=1G cluster/slurm.sbatch compact INDEX
#
# The command is build (the default), add, compact, merge, verify, search, count, match, overlap or run. Give a query
# command -o FILE, since standard output is the log.
#
# Memory: ask with --mem or --mem-per-cpu, or take the site's default. The ranks share out what Slurm grants, and
# 1G for each is ample.
#
# Scratch: what does not fit in memory goes to $TMPDIR, or if that is unset or a RAM disk, to the index's folder on the
# shared file system. If the nodes have disks elsewhere, add --scratch FOLDER after the command.
#
# Read from the environment:
#     MPINDEX        the program; mpindex on the PATH by default
#     LAUNCHER       srun (the default), or mpirun where Slurm lacks PMIx
#     MAX_RESTARTS   how often the job may requeue itself; 20 by default
#
#SBATCH --job-name=mpindex
#SBATCH --time=04:00:00
#SBATCH --output=mpindex-%j.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
set -euo pipefail

case ${1:?name a command and its arguments} in
    build | add | compact | merge | verify | search | count | match | overlap | run) ;;
    *) set -- build "$@" ;;
esac

export MPINDEX_RANKS=together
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
    wait "$command"
    exit
}

# A shell runs its traps only while it waits for a job in the background.
"${launcher[@]}" "${MPINDEX:-mpindex}" "$@" &
command=$!
trap requeue USR1
wait "$command"
