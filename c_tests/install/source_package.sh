#!/bin/bash
# The source tarball builds with no registry and no cached crate, and leaves its sources untouched.
. "$(dirname "$0")/common.sh"
tarball=$PACKAGES/graphcomm-$VERSION.tar.gz
[ -f "$tarball" ] || skip "run make package first"
grep -q "$(sha256sum <"$tarball" | cut -d ' ' -f 1)" \
  "$PACKAGES/spack_repo/graphcomm/packages/graphcomm/package.py" || fail "Spack's checksum differs"

tar -xf "$tarball"
touch unpacked
CARGO_HOME=$work/no-crates CARGO_NET_OFFLINE=true
export CARGO_HOME CARGO_NET_OFFLINE
cmake -S "graphcomm-$VERSION" -B build -DCMAKE_INSTALL_PREFIX="$work/prefix" -DMPI_C_COMPILER="$MPICC"
cmake --build build
cmake --install build >/dev/null
if find "graphcomm-$VERSION" -newer unpacked | grep .; then fail "the build wrote to these"; fi

use_prefix "$work/prefix"
build_with_pkg_config cc
