#!/bin/sh
# usage: expect_output.sh REGEX COMMAND...
# Passes if COMMAND succeeds and its stdout, joined into one line by spaces, matches REGEX.
pattern=$1
shift
output=$("$@") || {
  status=$?
  printf '%s\n' "$output"
  exit $status
}
printf '%s\n' "$output" | tr '\n' ' ' | grep -E -e "$pattern" && exit 0
printf 'Expected a match for "%s" in:\n%s\n' "$pattern" "$output"
exit 1
