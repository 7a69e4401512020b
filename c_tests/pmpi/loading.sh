#!/bin/sh
# usage: loading.sh LIBRARY bystanders HOST SERIAL_MODULE
#        loading.sh LIBRARY standard_abi PROGRAM
#        loading.sh LIBRARY other_mpi MPICC MPIRUN
# What preloading LIBRARY does to programs that it cannot serve.
set -eux
library=$1
case $2 in
bystanders)
  maps=$(LD_BIND_NOW=1 LD_PRELOAD=$library cat /proc/self/maps 2>&1)
  [ "$(echo "$maps" | grep -Eo 'lib(graphcomm|mpi)[a-z_]*' | sort -u)" = libgraphcomm_pmpi ]
  [ "$(LD_PRELOAD=$library "$3" "$4" 2>&1)" = "42 7" ]
  ;;
standard_abi)
  LD_PRELOAD=$library "$3" 2>standard_abi.err
  grep "takes over nothing: the program uses MPI's standard ABI" standard_abi.err
  ;;
other_mpi)
  "$3" "$(dirname "$0")/plain.c" -o other_mpi
  "$4" -n 2 env LD_PRELOAD="$library" LD_DEBUG=files ./other_mpi >other_mpi.out 2>other_mpi.err
  [ "$(cat other_mpi.out)" = "the sum is 23" ]
  [ "$(grep -c 'takes over nothing: it was built with' other_mpi.err)" = 1 ]
  [ "$(grep -Eo 'file=lib(mpi|mpich|graphcomm[a-z_]*)\.so' other_mpi.err | sort -u | wc -l)" = 1 ]
  ;;
esac
