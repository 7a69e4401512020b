#!/bin/sh
# usage: source-package.sh OUTPUT_DIRECTORY     (from the top of a git checkout)
# Makes a tarball of the tracked files and every crate they need, and a Spack repository for it.
set -eu
output=$1
manifest_value() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" Cargo.toml | head -n 1; }
version=$(manifest_value version)
name=graphcomm-$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/$name/.cargo" "$output"
git ls-files -z >"$work/files"
xargs -0 cp --parents --preserve=mode -t "$work/$name" <"$work/files"
cargo vendor --locked --quiet --respect-source-config "$work/$name/vendor"
cat >>"$work/$name/.cargo/config.toml" <<'CONFIG'
[source.crates-io]
replace-with = "vendored"

[source.vendored]
directory = "vendor"
CONFIG
tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX \
  --mtime="@$(git log -1 --format=%ct)" -czf "$output/$name.tar.gz" "$name"

repository=$output/spack_repo/graphcomm
mkdir -p "$repository/packages/graphcomm"
printf 'repo:\n  namespace: graphcomm\n  api: v2.0\n' >"$repository/repo.yaml"
sed -e "s/@VERSION@/$version/" -e "s/@RUST_VERSION@/$(manifest_value rust-version)/" \
  -e "s/@SHA256@/$(sha256sum <"$output/$name.tar.gz" | cut -d ' ' -f 1)/" \
  packaging/spack/package.py.in >"$repository/packages/graphcomm/package.py"
