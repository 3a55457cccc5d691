#!/bin/bash
# Builds an index under LSF. If the job runs out of time, submit it again: it resumes.
#
#     INPUT=corpus INDEX=index OPTIONS='--analyzer english' bsub < cluster/lsf.sh
#
# MPINDEX names the program if it is not on the PATH.
# MEMORY, 1G by default, is for each rank and must fit the request below.
# Scratch is $TMPDIR unless that is a RAM disk; put --scratch FOLDER in OPTIONS for another disk of the nodes.
#
#BSUB -J mpindex
#BSUB -n 32
#BSUB -R "span[ptile=16] rusage[mem=1280MB/task]"
#BSUB -W 4:00
#BSUB -o mpindex-%J.log
#BSUB -r
set -euo pipefail

read -ra options <<<"${OPTIONS:-}"
# Open MPI reads the allocation by itself only if it was built for LSF.
exec mpirun --hostfile "$LSB_DJOB_HOSTFILE" -np "$LSB_DJOB_NUMPROC" \
    "${MPINDEX:-mpindex}" build "${INPUT:?}" -o "${INDEX:?}" --memory "${MEMORY:-1G}" "${options[@]}"
