#!/bin/bash
# Filters `ctest --verbose` down to what the benchmarks print. Fails unless CTest's summary is good.
# Not awk: Debian's waits for a full buffer, so a long benchmark would look like a hang.
preamble='^[0-9]+: (Test command:|Working Directory:|Test timeout|Environment variables:| [A-Za-z_]+=)'
status=1
while IFS= read -r line; do
  if [[ $line =~ $preamble ]]; then
    continue
  elif [[ $line =~ ^[0-9]+:\ ?(.*) ]]; then
    printf '%s\n' "${BASH_REMATCH[1]}"
  elif [[ $line == *'***'* ]]; then
    printf '%s\n' "$line"
  elif [[ $line == '100% tests passed'* ]]; then
    status=0
  fi
done
exit $status
