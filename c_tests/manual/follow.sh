#!/bin/bash
# usage: follow.sh PAGE LAUNCHER...
# Follows a page of the manual to the letter, as a user with two cores who has just installed
# graphcomm and typed the "sh setup" block of installing.md. A block's opening line says what to do:
#   ```c NAME         save it as the file NAME, which must equal any example of that name
#   ```sh             run it
#   ```text           compare it with what the block before it printed
#   ```sh elsewhere   leave it, as it needs other people's sources, a cluster or a whole build
# Any other block is a fragment. CMakeLists.txt sets the variables in capitals.
set -euo pipefail
page=$MANUAL/$1
launcher=("${@:2}")
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"
ln -s "$INSTALLED" graphcomm
unset PREFIX PKG_CONFIG_PATH
# shellcheck disable=SC2016 # The backquotes are Markdown's.
eval "$(sed -n '/^```sh setup$/,/^```$/{/^```/!p}' "$MANUAL/docs/installing.md")"

# The pages' commands get this build's MPI.
mpicc() { command "${WRAPPER_mpicc:?}" -Wall -Wextra "$@"; }
mpicxx() { command "${WRAPPER_mpicxx:?}" -Wall -Wextra "$@"; }
mpifort() { command "${WRAPPER_mpifort:?}" -Wall "$@"; }
mpiexec() {
  [ "$1 $2" = "-n 2" ] || { echo "A page must start two ranks, which any machine can: $*" >&2 && exit 1; }
  "${launcher[@]}" "${@:3}" </dev/null
}
mpirun() { mpiexec "$@"; }

commands=0
follow() {
  local language=$1 name=$2 text=$3 example
  case $language/$name in
  sh/)
    printf '%s' "$text"
    eval "$text" >printed
    commands=$((commands + 1))
    ;;
  text/) printf '%s' "$text" | diff - printed ;;
  sh/* | */) ;;
  *)
    printf '%s' "$text" >"$name"
    for example in "$INSTALLED"/share/graphcomm/examples/*/"$name"; do
      [ ! -f "$example" ] || diff "$name" "$example"
    done
    ;;
  esac
}

opening=
while IFS= read -r -u 3 line; do
  if [[ $line != '```'* ]]; then
    block+=$line$'\n'
  elif [ -z "$opening" ]; then
    opening=$line block=
  else
    read -r language name <<<"${opening:3}"
    follow "$language" "$name" "$block"
    opening=
  fi
done 3<"$page"
[ $commands -gt 0 ] || { echo "$page has no command to run" && exit 1; }
