#!/bin/bash
# usage: package.sh BUILD_DIRECTORY OUTPUT_DIRECTORY     (from the top of a git checkout)
#
# Makes the .deb of one MPI's build, which is called a flavour. Flavours install side by side:
#   - each has a whole prefix of its own, /usr/lib/<multiarch>/graphcomm/<flavour>;
#   - its shared libraries have the flavour in their sonames, and lie in /usr/lib/<multiarch>;
#   - the plain names in /usr are one group of Debian's alternatives.
# Whatever the build installs in bin, include and lib is treated alike, and need not be named here.
#
# shellcheck disable=SC2034 # `fill` reads variables by name.
set -euo pipefail
shopt -s nullglob
umask 022
templates=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
output=$(realpath "$2")
maintainer="${DEBFULLNAME:-The graphcomm contributors} <${DEBEMAIL:-$(git log -1 --format=%ae)}>"
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
export SOURCE_DATE_EPOCH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix "$work/installed" >/dev/null
pkg_config_value() { sed -n "s/^$1//p" installed/lib/pkgconfig/graphcomm.pc; }
mpi=$(pkg_config_value mpi=)
flavour=$(tr -d ' ' <<<"${mpi,,}")
package=graphcomm-$flavour
version=$(pkg_config_value 'Version: ')-1
libdir=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
prefix=$libdir/graphcomm/$flavour
docdir=/usr/share/doc/$package
# dpkg-shlibdeps looks for the package's own libraries here.
root=$work/debian/$package

# usage: fill TEMPLATE [VARIABLE...]
fill() {
  local text name
  text=$(<"$templates/$1")
  for name in mpi flavour package version maintainer libdir prefix "${@:2}"; do
    text=${text//"@$name@"/"${!name}"}
  done
  printf '%s\n' "$text"
}

is_elf() { [[ ! -L $1 && $(file --brief "$1") =~ ^ELF.*(executable|shared\ object) ]]; }

flavoured() { echo "${1/.so/_$flavour.so}"; }

# A run path keeps the folders that Debian's loader does not know. $ORIGIN would be wrong once a
# library has moved, and would lead to the default flavour.
mend_run_path() {
  local folders folder kept=()
  IFS=: read -r -a folders <<<"$(patchelf --print-rpath "$1")"
  for folder in "${folders[@]}"; do
    case $folder in
    *ORIGIN*) kept+=("$prefix/lib") ;;
    /usr/lib/* | '') ;;
    *) kept+=("$folder") ;;
    esac
  done
  patchelf --remove-rpath "$1"
  [ ${#kept[@]} = 0 ] || patchelf --force-rpath --set-rpath "$(IFS=: && echo "${kept[*]}")" "$1"
}

# Sets `binaries` to the places of the commands and the shared libraries.
place_binaries() {
  local file soname moved sonames=()
  binaries=()
  for file in "$root$prefix"/bin/*; do
    ln -s -r "$file" "$root/usr/bin/${file##*/}.$flavour"
    if is_elf "$file"; then binaries+=("$file"); fi
  done
  for file in "$root$prefix"/lib/*.so*; do
    is_elf "$file" || continue
    soname=$(patchelf --print-soname "$file")
    soname=${soname:-${file##*/}}
    moved=$root$libdir/$(flavoured "$soname")
    mv "$file" "$moved"
    chmod 644 "$moved"
    ln -s -r "$moved" "$file"
    sonames+=("$soname")
    binaries+=("$moved")
  done
  for file in "${binaries[@]}"; do
    # First, as strip can damage a file that patchelf has rearranged.
    strip --strip-unneeded --remove-section=.comment "$file"
    [[ $file == "$root$prefix"/bin/* ]] || patchelf --set-soname "${file##*/}" "$file"
    for soname in "${sonames[@]}"; do
      patchelf --replace-needed "$soname" "$(flavoured "$soname")" "$file"
    done
    mend_run_path "$file"
    # Debian wants this of every library, and the linker drops it from one that calls only MPI.
    [[ $(patchelf --print-needed "$file") == *libc.so.6* ]] || patchelf --add-needed libc.so.6 "$file"
  done
}

# A pkg-config file that is reached through a link cannot find the prefix from its own place.
place_pkg_config_files() {
  local file
  for file in "$root$prefix"/lib/pkgconfig/*.pc; do
    sed -i -E -e "s|^prefix=.*|prefix=$prefix|" -e 's/ -Wl,-rpath,[$][{]libdir[}]//' \
      -e "/^Requires:/s/graphcomm[a-z_-]*/&-$flavour/g" "$file"
    ln -s -r "$file" "$root$libdir/pkgconfig/$(basename "$file" .pc)-$flavour.pc"
  done
}

place_cmake_chooser() {
  mkdir "$root$prefix/any-mpi"
  fill GraphCommConfig.cmake.in >"$root$prefix/any-mpi/GraphCommConfig.cmake"
  cp "$root$prefix/lib/cmake/GraphComm/GraphCommConfigVersion.cmake" "$root$prefix/any-mpi"
}

place_documents() {
  local date
  mv "$root$prefix/share/doc/graphcomm" "$root$docdir"
  ln -s -r "$root$docdir" "$root$prefix/share/doc/graphcomm"
  for folder in apps examples; do
    ln -s -f -n -r "$root$prefix/share/graphcomm/$folder" "$root$docdir/$folder"
  done
  cat "$templates/copyright" "$root$docdir/LICENSE-MIT" >"$root$docdir/copyright"
  date=$(date --rfc-email --utc --date="@$SOURCE_DATE_EPOCH")
  fill changelog.in date | gzip -9 -n >"$root$docdir/changelog.Debian.gz"
}

# Prints the options of update-alternatives that give this flavour's files their plain names.
plain_names() (
  follower() { printf '    --slave %s graphcomm%s %s \\\n' "$1" "${1//\//-}" "$2"; }
  cd "$root$prefix"
  for file in bin/* include/* share/graphcomm; do follower "/usr/$file" "$prefix/$file"; done
  for file in lib/* lib/pkgconfig/*; do
    [ -d "$file" ] || follower "$libdir/${file#lib/}" "$prefix/$file"
  done
  follower "$libdir/cmake/GraphComm" "$prefix/any-mpi"
  follower /usr/share/doc/graphcomm "$docdir"
)

write_control_files() {
  local file required=() suggests='' architecture depends size followers
  for file in "${binaries[@]}"; do
    # Few users want PETSc or PT-Scotch, and they are large.
    case ${file##*/} in
    *petsc*) suggests+=${suggests:+, }libpetsc-real-dev ;;
    *scotch*) suggests+=${suggests:+, }libptscotch-dev ;;
    *) required+=("$file") ;;
    esac
    if [[ ${file##*/} =~ ^(lib.*)\.so\.([0-9]+)$ ]]; then
      echo "${BASH_REMATCH[1]} ${BASH_REMATCH[2]} $package (>= ${version%-*})"
    fi
  done >"$root/DEBIAN/shlibs"
  echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"

  printf 'Source: graphcomm\n\nPackage: %s\nArchitecture: any\n' "$package" >debian/control
  architecture=$(dpkg --print-architecture)
  depends=$(dpkg-shlibdeps -O --warnings=0 --ignore-missing-info "-x$package" "${required[@]}")
  depends=${depends#shlibs:Depends=}
  size=$(du --summarize --apparent-size --block-size=1K "$root/usr" | cut -f 1)
  fill control.in architecture depends suggests size | sed '/^Suggests: $/d' >"$root/DEBIAN/control"

  followers=$(plain_names)
  fill postinst.in followers >"$root/DEBIAN/postinst"
  fill prerm.in >"$root/DEBIAN/prerm"
  chmod +x "$root/DEBIAN/"{postinst,prerm}
  (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
}

mkdir -p "$root"{/DEBIAN,/usr/{bin,include,share/doc},"$libdir"/{cmake,graphcomm,pkgconfig}}
mv installed "$root$prefix"
chmod -R u+w,go=rX "$root"
place_binaries
place_pkg_config_files
place_cmake_chooser
place_documents
write_control_files
dpkg-deb --root-owner-group --build "$root" "$output" >/dev/null
