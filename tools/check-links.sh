#!/bin/sh
# usage: check-links.sh PAGE...
# Fails if a relative link in these Markdown pages leads to no file, or to no heading of it.
set -eu
anchors() {
  sed -n 's/^##* //p' "$1" | tr '[:upper:]' '[:lower:]' | tr -d -c '[:alnum:] _\n-' | tr ' ' -
}

broken=$(for page; do
  grep -o '\]([^) :]*)' "$page" | sed 's/^](//; s/)$//' | sort -u | while read -r link; do
    file=$(dirname "$page")/${link%%#*}
    case $link in '#'*) file=$page ;; esac
    case $link in
    *'#'*) [ -f "$file" ] && anchors "$file" | grep -q -x -F -e "${link#*#}" ;;
    *) [ -e "$file" ] ;;
    esac || echo "$page: broken link to $link"
  done
done)
[ -z "$broken" ] || { echo "$broken" >&2 && exit 1; }
