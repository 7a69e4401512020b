#!/bin/bash
# With CC=mpicc, FindMPI reports no folders, and the plain C++ compiler must still find mpi.h.
. "$(dirname "$0")/common.sh"

CC=$MPICC CXX=c++ cmake -S "$SOURCES" -B build -DGRAPHCOMM_ADAPTERS=OFF
cmake --build build --target graphcomm_forwarders
