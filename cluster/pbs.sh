#!/bin/bash
# Builds an index under PBS Professional or OpenPBS. If the job runs out of time, submit it again: it resumes.
#
#     qsub -v INPUT=corpus,INDEX=index,OPTIONS='--analyzer english' cluster/pbs.sh
#
# MPINDEX names the program if it is not on the PATH.
# MEMORY, 1G by default, is for each rank and must fit the request below.
# Scratch is $TMPDIR unless that is a RAM disk; put --scratch FOLDER in OPTIONS for another disk of the nodes.
# Torque wants "-l nodes=2:ppn=16" in place of "select".
#
#PBS -N mpindex
#PBS -l select=2:ncpus=16:mpiprocs=16:mem=20gb
#PBS -l walltime=04:00:00
#PBS -j oe
#PBS -r y
#PBS -V
set -euo pipefail
cd "$PBS_O_WORKDIR"

read -ra options <<<"${OPTIONS:-}"
# Open MPI reads the allocation by itself only if it was built for PBS.
exec mpirun --hostfile "$PBS_NODEFILE" -np "$(wc -l <"$PBS_NODEFILE")" \
    "${MPINDEX:-mpindex}" build "${INPUT:?}" -o "${INDEX:?}" --memory "${MEMORY:-1G}" "${options[@]}"
