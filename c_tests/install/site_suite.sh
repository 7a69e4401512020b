#!/bin/bash
# The installed conformance suite configures without the sources, and uses a site's own launcher.
. "$(dirname "$0")/common.sh"
install_moved

mkdir bin
cat >bin/launcher <<SH
#!/bin/sh
echo "\$1 \$2 \$3" >"$work/launched"
ranks=\$2
shift 3
exec "$LAUNCHER" -n "\$ranks" "\$@"
SH
chmod +x bin/launcher
PATH=$work/bin:$PATH
cmake -S "$prefix/share/graphcomm/c_tests" -B suite -DCMAKE_PREFIX_PATH="$prefix" \
  -DMPIEXEC_EXECUTABLE=launcher -DMPIEXEC_NUMPROC_FLAG=--ntasks \
  -DMPIEXEC_PREFLAGS=--partition=debug -DGRAPHCOMM_ONE_NODE=OFF
cmake --build suite --target library_version
ctest --test-dir suite -R '^library\.version' --no-tests=error --output-on-failure
[ "$(cat launched)" = "--ntasks 1 --partition=debug" ] || fail "the launcher got: $(cat launched)"
