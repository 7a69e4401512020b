#!/bin/bash
# usage: moved.sh C_COMPILER CXX_COMPILER
# A moved install serves CMake and pkg-config, from C and from C++, with plain compilers.
. "$(dirname "$0")/common.sh"
need "$1" "$2" pkg-config
install_moved

if grep -r -I -l -F -e "$work/first" -e "$BUILD" "$prefix"; then fail "these name the old place"; fi
if find "$libdir" -type f -name 'lib*.so.*' ! -perm 755 | grep .; then fail "these lack mode 755"; fi
"$prefix/bin/graphcomm-analytics" --version | grep -q -F "$VERSION" || fail "the command does not run"
build_outside_project c C "$1" -DCMAKE_PREFIX_PATH="$prefix" -DWANTED_VERSION="$VERSION"
build_outside_project cxx CXX "$2" -DCMAKE_PREFIX_PATH="$prefix"
build_with_pkg_config "$1" -std=c11
build_with_pkg_config "$2" -std=c++11 -x c++
[ "$(pkg-config --modversion graphcomm)" = "$VERSION" ] || fail "pkg-config has the wrong version"
