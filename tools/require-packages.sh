#!/bin/sh
# usage: require-packages.sh PACKAGE...
# Installs those of the Debian packages that are missing, or lists them if it lacks the rights.
set -eu
if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian. Going on as if the equivalents of these were installed: $*"
  exit 0
fi

missing=
for package; do
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" -eq 0 ]; then
  as_root=
elif sudo -n true 2>/dev/null; then
  as_root="sudo -n"
else
  echo "Some packages are missing. Install them with:" >&2
  echo "  sudo apt-get install$missing" >&2
  echo "or, if you have the tools from elsewhere, run make with INSTALL_PACKAGES=no." >&2
  exit 1
fi
echo "Installing$missing"
# One unreachable source need not stop us: the install says if a package is out of reach.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  -o DPkg::Lock::Timeout=300 $missing >/dev/null
