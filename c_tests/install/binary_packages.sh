#!/bin/bash
# The .tar.gz and the .deb each serve an outside project, with no Rust on the path.
. "$(dirname "$0")/common.sh"
need dpkg-deb clang
mpi=$(tr -d ' ' <<<"${MPI_NAME,,}")
deb=("$PACKAGES/graphcomm-${mpi}_${VERSION}_"*.deb)
[ -f "${deb[0]}" ] || skip "run make package first"
PATH=$(dirname "$(command -v cmake)"):/usr/bin:/bin

depends=$(dpkg-deb --field "${deb[0]}" Depends)
[[ $depends == *"lib$mpi-dev"* && ! $depends =~ rust|clang|petsc ]] || fail "Depends: $depends"
dpkg-deb --extract "${deb[0]}" deb
mkdir tar
tar -C tar --strip-components=1 -xf "$PACKAGES/graphcomm-$VERSION-$mpi-"*.tar.gz

for unpacked in deb/usr tar; do
  use_prefix "$work/$unpacked"
  for compiler in gcc clang; do
    build_outside_project "$unpacked-$compiler" C $compiler -DCMAKE_PREFIX_PATH="$prefix"
    build_with_pkg_config $compiler
  done
done
