#!/bin/sh
# usage: reuse-crates.sh FROM TO
# Starts the cargo directory TO, for another MPI, with the crates in FROM that do not depend on MPI.
set -eu
if [ -d "$1" ] && [ ! -e "$2" ]; then
  mkdir -p "$2"
  tar -C "$1" --exclude='*graphcomm*' --exclude='*mpi[-_]sys*' -cf - . | tar -C "$2" -xf -
fi
