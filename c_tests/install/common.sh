# shellcheck shell=bash
# Sourced by each script here. CMakeLists.txt sets the variables in capitals.
set -euo pipefail
unset LD_LIBRARY_PATH MAKEFLAGS
outside=$SOURCES/c_tests/install/outside
strict=(-Wall -Wextra -Werror)
# shellcheck disable=SC2034 # The tests of packages read it.
flavour=$(tr -d ' ' <<<"${MPI_NAME,,}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*"
  exit 1
}

skip() {
  echo "Skipped: $*"
  exit 77
}

need() {
  for tool; do command -v "$tool" >/dev/null || skip "there is no $tool"; done
}

# Installs in one place and moves the result to $prefix.
install_moved() {
  cmake --install "$BUILD" --prefix "$work/first" >/dev/null
  mv "$work/first" "$work/moved"
  use_prefix "$work/moved"
}

use_prefix() {
  prefix=$1
  libdir=$(dirname "$(find "$prefix" -name libgraphcomm.a)")
  export PKG_CONFIG_PATH=$libdir/pkgconfig
}

# usage: configure_like_build SOURCE_FOLDER BUILD_FOLDER CMAKE_OPTION...
# Configures another graphcomm, which starts with the crates that $BUILD has compiled.
configure_like_build() {
  local type
  type=$(sed -n 's/^CMAKE_BUILD_TYPE:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
  "$SOURCES/tools/reuse-crates.sh" "$BUILD/cargo" "$2/cargo"
  cmake -S "$1" -B "$2" -DMPI_C_COMPILER="$MPICC" -DCMAKE_BUILD_TYPE="$type" "${@:3}"
}

# Builds the released graphcomm from git's history, in $RELEASED/sources and $RELEASED/build.
build_release() {
  local commit=9c9ac8b
  need git
  git -C "$SOURCES" cat-file -e "$commit^{commit}" 2>/dev/null ||
    skip "the released commit $commit is not in the history of these sources"
  mkdir -p "$RELEASED/sources"
  git -C "$SOURCES" archive $commit | tar -C "$RELEASED/sources" -x
  configure_like_build "$RELEASED/sources" "$RELEASED/build"
  cmake --build "$RELEASED/build"
}

# usage: must_fail PATTERN... -- COMMAND...
must_fail() {
  local patterns=() output
  while [ "$1" != -- ]; do patterns+=("$1") && shift; done
  shift
  if output=$("$@" 2>&1); then fail "this should not work: $*"; fi
  # CMake wraps its messages.
  output=$(tr -s ' \n' ' ' <<<"$output")
  for pattern in "${patterns[@]}"; do
    grep -q -E -e "$pattern" <<<"$output" || fail "'$pattern' is missing from: $output"
  done
}

# Runs a build of outside/search.c.
run_search() {
  local output
  # Open MPI's launcher sets the path, where a packaged graphcomm may be.
  output=$(timeout 60 "$LAUNCHER" -n 2 env -u LD_LIBRARY_PATH "$1" "$work/ring.bin")
  [ "$output" = "reached 20 of 20 vertices in 20 levels" ] || fail "$1 printed: $output"
}

# usage: build_outside_project FOLDER C|CXX COMPILER CMAKE_OPTION...
build_outside_project() {
  cmake -S "$outside" -B "$1" -DLANGUAGE="$2" "-DCMAKE_$2_COMPILER=$3" "${@:4}" >/dev/null
  cmake --build "$1"
  for program in shared static forced; do run_search "$1/$program"; done
  readelf -d "$1/shared" >dynamic
  grep -q -E 'libgraphcomm(_openmpi|_mpich)?\.so\.1' dynamic || fail "the shared build is static"
  readelf -d "$1/static" >dynamic
  if grep libgraphcomm dynamic; then fail "the static build needs the shared library"; fi
}

# usage: build_with_pkg_config COMPILER FLAG...
build_with_pkg_config() {
  local flags
  read -r -a flags < <(pkg-config --cflags --libs graphcomm)
  "$@" "${strict[@]}" -fopenmp "$outside/search.c" -x none "${flags[@]}" -o by_pkg_config
  run_search ./by_pkg_config
}
