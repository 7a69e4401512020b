#!/bin/sh
# usage: run.sh PREFIX FOLDER [PATTERN]
# Builds the benchmarks in FOLDER, against a graphcomm for SimGrid, and prints their table. PATTERN
# is an extended regular expression for the names of the runs, which are listed at the end.
set -eu
here=$(realpath "$(dirname "$0")")
prefix=$(realpath "$1")
pattern=${3:-}
mkdir -p "$2"
cd "$2"
built=
runs=0

# run NAME RANKS PROGRAM [ARGUMENT...], where PROGRAM.c in this folder is built on first use.
run() {
  name=$1.$2 ranks=$2 program=$3
  shift 3
  echo "$name" | grep -Eq -e "$pattern" || return 0
  case " $built " in
  *" $program "*) ;;
  *) build "$program" ;;
  esac
  runs=$((runs + 1))
  set -- "./$program" "$@"
  # Unless the ranks are a power of two, SimGrid's own choice aborts or takes minutes to simulate.
  [ $((ranks & (ranks - 1))) -eq 0 ] || set -- --cfg=smpi/alltoallv:ring "$@"
  timeout 1800 "$here/../../cluster/simulate" "$ranks" "$@"
}

build() {
  front=
  [ "$1" != relinked ] || front=$prefix/lib/libgraphcomm_pmpi.a
  smpicc -O2 -I"$prefix/include" -I"$here/../support" -I"$here/../../c_tests/support" \
    "$here/$1.c" ${front:+"$front"} "$prefix/lib/libgraphcomm.a" -o "$1"
  built="$built $1"
}

echo "SIMULATED: microseconds on SimGrid's model of cluster/platform.xml, 16 ranks a node"
printf '%-42s %5s %9s %9s %-14s %6s %6s\n' What Ranks graphcomm Peer "" Ratio Target

run dense 256 exchanges all 64 route 3 alltoallv 3 halo 3
run sparse.grid 256 exchanges grid 64 route 1 halo 0.95
run sparse.far 256 exchanges far 64 route 1 halo 0.95
run long 64 exchanges all 4096 route 0.95 halo 0.95
run frontier 256 frontier 8
run relinked 256 relinked 8
run collectives 256 collectives 1.3
for count in 100 128; do run dense $count exchanges all 64 route 2 alltoallv 2 halo 2; done
for count in 200 250 300; do
  run dense $count exchanges all 64 route 2.5 alltoallv 2.5 halo 2.5
done

[ $runs -gt 0 ] || { echo "No run's name matches '$pattern': see $here/run.sh" >&2 && exit 1; }
