#!/bin/sh
# usage: expect_failure.sh REGEX COMMAND...
# Passes if COMMAND ends with status 1 and exactly one line of its stderr matches REGEX.
pattern=$1
shift
{ errors=$("$@" 2>&1 >&3); } 3>&1
status=$?
printf '%s\n' "$errors"
[ "$status" -eq 77 ] && exit 77
matches=$(printf '%s\n' "$errors" | grep -a -c -E -e "$pattern")
[ "$status" -eq 1 ] && [ "$matches" -eq 1 ] && exit 0
echo "Expected status 1 and one line matching '$pattern'; got status $status and $matches lines."
exit 1
