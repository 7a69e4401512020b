#!/bin/sh
# usage: demo.sh APPS_BUILD_DIRECTORY RANKS [GRAPH]
# Runs the analytics of apps/hpcgraph under the launcher that CMake found, on GRAPH or a generated graph.
set -eu
apps=$1
ranks=$2
graph=${3:-}
case $ranks in
'' | 0* | *[!0-9]*)
  echo "NP is '$ranks': give a number of ranks, such as NP=4." >&2
  exit 1
  ;;
esac
if [ -z "$graph" ]; then
  graph=$apps/kronecker-18.bin
  "$apps/bin/generate_graph" kronecker 18 "$graph"
fi
launcher=$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$apps/CMakeCache.txt")

# A demo should also run in a container, and with more ranks than cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
echo "$launcher -n $ranks $apps/bin/analytics $graph"
exec "$launcher" -n "$ranks" "$apps/bin/analytics" "$graph"
