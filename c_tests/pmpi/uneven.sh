#!/bin/bash
# usage: uneven.sh LIBRARY COMMAND COMMAND_OF_RANK_1
# Runs one rank with LIBRARY preloaded, unless its command begins with "bare".
command=$2
[ "${PMIX_RANK:-${PMI_RANK:-$SLURM_PROCID}}" != 1 ] || command=$3
[[ $command == bare* ]] || export LD_PRELOAD=$1${LD_PRELOAD:+:$LD_PRELOAD}
read -r -a words <<<"${command#bare}"
exec "${words[@]}"
