#!/bin/bash
# Installs the .debs of both MPIs, fresh and over this MPI's released one, and uses them.
# It works on a private overlay of the system's folders, which ends with the test.
if [ "${1:-}" != private ] && unshare --mount true 2>/dev/null; then
  exec unshare --mount bash "$0" private
fi
. "$(dirname "$0")/common.sh"
need apt-get lintian pkg-config mpi{cc,exec}.{openmpi,mpich}
[ "${1:-}" = private ] || skip "only root can make a mount namespace"
other=openmpi
[ "$flavour" = mpich ] || other=mpich
own_deb=("$PACKAGES/graphcomm-${flavour}_$VERSION"*.deb)
other_deb=("$PACKAGES/graphcomm-${other}_$VERSION"*.deb)
[[ -f ${own_deb[0]} && -f ${other_deb[0]} ]] || skip "run make package first, for both MPIs"
multiarch=/usr/lib/$(cc -print-multiarch)

overlay_system() {
  local folder
  # A container mounts its own over this file, and an overlay would show the one below.
  cp /etc/hosts .
  mkdir layers
  mount -t tmpfs tmpfs layers
  trap 'umount --lazy "$work/layers" && rm -rf "$work"' EXIT
  for folder in etc usr var; do
    mkdir layers/$folder{,.work}
    mount -t overlay overlay /$folder \
      -o "lowerdir=/$folder,upperdir=$work/layers/$folder,workdir=$work/layers/$folder.work" ||
      skip "this system cannot mount an overlay"
  done
  cp hosts /etc/hosts
}

install_packages() { apt-get install -qq -o APT::Sandbox::User=root --allow-downgrades "$@" >/dev/null; }

remove_packages() {
  dpkg --purge graphcomm-{openmpi,mpich} &>/dev/null
  if find /usr/{bin,include,lib,share,share/doc} "$multiarch"{,/cmake,/pkgconfig} /etc/alternatives \
    -maxdepth 1 -iname '*graphcomm*' | grep .; then fail "these were left behind"; fi
}

# usage: with FLAVOUR FUNCTION ARGUMENT...
with() { LAUNCHER=mpiexec.$1 "${@:2}"; }

# usage: link_by_hand FLAVOUR PROGRAM FLAG...
link_by_hand() { "mpicc.$1" "${strict[@]}" -fopenmp "$outside/search.c" "${@:3}" -o "$2"; }

# usage: check_plain_names FLAVOUR
# Builds the programs in plain/, with nothing that names a flavour or a folder.
check_plain_names() {
  rm -rf plain && mkdir plain
  link_by_hand "$1" plain/by_hand -lgraphcomm
  with "$1" run_search plain/by_hand
  with "$1" build_with_pkg_config cc
  mv by_pkg_config plain
  with "$1" build_outside_project plain/cmake C cc
}

run_plain_programs() {
  for program in by_hand by_pkg_config cmake/shared cmake/forced; do run_search "$1/$program"; done
}

# usage: check_chosen FLAVOUR
check_chosen() {
  local flags own=$multiarch/graphcomm/$1
  link_by_hand "$1" "by_hand.$1" -I"$own/include" -L"$own/lib" -lgraphcomm
  read -r -a flags < <(pkg-config --cflags --libs "graphcomm-$1")
  cc -fopenmp "$outside/search.c" "${flags[@]}" -o "by_pkg_config.$1"
  for program in by_hand by_pkg_config; do with "$1" run_search "./$program.$1"; done
  with "$1" build_outside_project "cmake.$1" C cc -DMPI_C_COMPILER="mpicc.$1"
}

# Every file that the build installs has its plain name, and no binary loads the other flavour.
check_every_file() {
  local name place
  for name in $(cd installed && find bin lib -maxdepth 1 ! -type d 2>/dev/null); do
    place=${name/#lib/$multiarch} && place=${place/#bin//usr/bin}
    [ -e "$place" ] || fail "$place is missing"
    [[ $name == lib/* ]] || [ -x "$place.$flavour" ] || fail "$place.$flavour is missing"
    ldd "$place" >loaded 2>/dev/null || continue
    if grep -E "not found|_$other\.so|libgraphcomm\.so" loaded; then fail "$place loads these"; fi
  done
}

# The adapters work under their new sonames, as the installed suite shows.
check_adapters() {
  cmake -S /usr/share/graphcomm/c_tests -B suite -DGRAPHCOMM_FAMILIES='fortran;neighbors;two_sided' >/dev/null
  cmake --build suite --parallel "$(nproc)" >/dev/null
  ctest --test-dir suite -R 'fortran|java|petsc_solve' --no-tests=error --output-on-failure
}

check_metadata() {
  local depends
  if dpkg-deb --ctrl-tarfile "${own_deb[0]}" | tar -xO ./postinst ./prerm | grep compare-versions; then
    fail "the package's scripts must treat every installed version alike"
  fi
  lintian --allow-root --fail-on error "${own_deb[0]}"
  depends=$(dpkg-deb --field "${own_deb[0]}" Depends)
  [[ $depends == *"lib$flavour-dev"* && ! $depends =~ rust|clang|petsc ]] || fail "Depends: $depends"
  [[ $(ldconfig --print-cache) == *"libgraphcomm_$flavour.so.1"* ]] || fail "ldconfig did not run"
  [ -z "$(ldconfig 2>&1 | sed -n /graphcomm/p)" ] || fail "ldconfig complains"
  mkdir debian && echo 'Source: user' >debian/control
  [[ $(dpkg-shlibdeps -O "by_hand.$flavour" 2>/dev/null) == *"graphcomm-$flavour (>= $VERSION)"* ]] ||
    fail "a package of this program would not depend on ours"
}

cmake --install "$BUILD" --prefix installed >/dev/null
overlay_system
remove_packages

echo "Both packages, fresh"
install_packages "${own_deb[0]}" "${other_deb[0]}"
system_mpi=$(readlink /etc/alternatives/mpi)
check_plain_names "${system_mpi##*.}"
check_chosen openmpi
check_chosen mpich
check_metadata

echo "Each program keeps its MPI when the default changes"
for default in "$other" "$flavour"; do
  update-alternatives --quiet --set graphcomm "$multiarch/graphcomm/$default"
  with "${system_mpi##*.}" run_plain_programs plain
  for mpi in openmpi mpich; do with $mpi run_search ./by_hand.$mpi; done
done
check_every_file
check_adapters
must_fail 'Open[ _]MPI' MPICH -- link_by_hand "$other" wrong -lgraphcomm

echo "One package goes, and the other takes the plain names"
dpkg --remove "graphcomm-$flavour" >/dev/null
check_plain_names "$other"
remove_packages

echo "An upgrade from the released package keeps the administrator's choice"
build_release
mkdir released
# The script asks git only for the maintainer and the date.
(cd "$SOURCES" && "$RELEASED/sources/packaging/debian/package.sh" "$RELEASED/build" "$work/released")
install_packages "$work"/released/*.deb "${other_deb[0]}"
update-alternatives --quiet --set graphcomm "$multiarch/graphcomm/$flavour"
check_plain_names "$flavour"
mv plain old
released_sum=$(md5sum <"$multiarch/libgraphcomm_$flavour.so.1")
# Unlike apt, dpkg also replaces a package of the same version.
dpkg --install "${own_deb[0]}" >/dev/null
[ "$(md5sum <"$multiarch/libgraphcomm_$flavour.so.1")" != "$released_sum" ] ||
  fail "the released library is still there"
run_plain_programs old
check_plain_names "$flavour"
with "$other" run_search "./by_hand.$other"

echo "And back"
dpkg --install "$work"/released/*.deb &>/dev/null
run_plain_programs old
remove_packages
