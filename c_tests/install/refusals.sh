#!/bin/bash
# Mistakes in setting up get a message that names the cause.
. "$(dirname "$0")/common.sh"
install_moved

mkdir in_source
cp "$SOURCES"/{CMakeLists.txt,Makefile} in_source
must_fail 'in-source build' -- cmake -S in_source -B in_source
cmp "$SOURCES/Makefile" in_source/Makefile

must_fail 'mpicc.absent.*no such program' -- cmake -S "$SOURCES" -B absent -DMPI_C_COMPILER=mpicc.absent

find_it=(cmake -S "$outside" -B outside -DLANGUAGE=C -DCMAKE_PREFIX_PATH="$prefix")
must_fail "no 'cobol' adapter" -- "${find_it[@]}" -DWANTED_COMPONENTS=cobol
must_fail 'compatible with requested version' -- "${find_it[@]}" -DWANTED_VERSION=99

# Stand-ins for a user without rights on a Debian that has only cmake.
mkdir bin
printf '#!/bin/sh\necho 1000\n' >bin/id
printf '#!/bin/sh\nexit 1\n' >bin/sudo
printf '#!/bin/sh\ncase "$*" in *cmake) echo installed ;; esac\n' >bin/dpkg-query
printf '#!/bin/sh\ntouch ran_apt\n' >bin/apt-get
chmod +x bin/*
must_fail 'apt-get install mpich git or,' -- \
  env PATH="$work/bin:$PATH" "$SOURCES/tools/require-packages.sh" mpich cmake git
[ ! -e ran_apt ] || fail "apt-get was run without the rights"
