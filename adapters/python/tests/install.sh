#!/bin/bash
# usage: install.sh wheel|git
# Installs the package in a new virtual environment, as a user does, and runs the example there.
# shellcheck source=../../../c_tests/install/common.sh
. "$SOURCES/c_tests/install/common.sh"

run_example() {
  local output
  output=$(timeout 120 "$@" "$work/venv/bin/python" "$SOURCES/examples/python/payments.py")
  [ "$output" = "6 accounts in 2 groups; cy has the highest score" ] || fail "$* printed: $output"
}

if [ "$1" = wheel ]; then
  url=file://$(echo "$PACKAGES"/graphcomm-*.whl)
else
  [ "$flavour" = openmpi ] || skip "it compiles the library, so one MPI is enough"
  git -C "$SOURCES" rev-parse HEAD >/dev/null || skip "the sources are no git checkout"
  url=git+file://localhost$SOURCES
fi
"$PYTHON" -m venv venv
venv/bin/pip install --quiet "graphcomm[all] @ $url"
run_example env MPI4PY_MPIABI="$flavour"
run_example "$LAUNCHER" -n 3

if [ "$flavour" = mpich ]; then
  # PyPI's MPICH has another soname than Debian's. Nothing else is in this PATH, so no compiler.
  venv/bin/pip install --quiet mpich
  run_example env -i PATH="$work/venv/bin"
  run_example env -i PATH="$work/venv/bin" mpiexec -n 2
fi
