#!/bin/sh
# usage: check-aarch64.sh BUILD_DIRECTORY     (from the top of the sources)
# Type-checks the library for 64-bit Arm, against this machine's Open MPI headers.
set -eu
target=aarch64-unknown-linux-gnu
has_standard_library() { [ -d "$(rustc --print target-libdir --target $target)" ]; }

# conda-forge's standard library fits only its compiler of the same version, so that comes too.
if ! has_standard_library && command -v micromamba >/dev/null; then
  [ -x "$1/rust/bin/cargo" ] ||
    micromamba create -q -y -p "$1/rust" -c conda-forge rust=1.94.0 rust-std-$target=1.94.0
  PATH=$1/rust/bin:$PATH
fi
has_standard_library || rustup target add $target

env -u MAKEFLAGS -u MFLAGS MPICC=mpicc.openmpi OMPI_CC=aarch64-linux-gnu-gcc RUSTFLAGS=-Dwarnings \
  BINDGEN_EXTRA_CLANG_ARGS=-I/usr/aarch64-linux-gnu/include \
  cargo check --locked --target $target --target-dir "$1/cargo"
