#!/bin/bash
# FetchContent from a git URL gives the same targets as find_package.
. "$(dirname "$0")/common.sh"
need git clang++
git -C "$SOURCES" ls-files -z >files || skip "the sources are not a git checkout"
git init -q -b main repository
(cd "$SOURCES" && xargs -0 cp --parents --preserve=mode -t "$work/repository") <files
git -C repository add -A
git -C repository -c user.name=test -c user.email= commit -q -m snapshot

options=(-DGIT_URL="file://$work/repository" -DMPI_C_COMPILER="$MPICC")
build_outside_project with_gcc C gcc "${options[@]}"
# Spares cargo the compiling of every dependency again.
mkdir -p with_clang/_deps/graphcomm-build
mv with_gcc/_deps/graphcomm-build/cargo with_clang/_deps/graphcomm-build
build_outside_project with_clang CXX clang++ "${options[@]}" -DCMAKE_C_COMPILER=clang
