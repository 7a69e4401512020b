#!/bin/sh
# Filters `ctest --verbose` down to what the benchmarks print. Fails unless CTest's summary is good.
exec awk '
  /^[0-9]+: (Test command:|Working Directory:|Test timeout|Environment variables:| [A-Z_]+=)/ { next }
  sub(/^[0-9]+: ?/, "") || /\*\*\*/ { print; fflush() }
  /^100% tests passed/ { passed = 1 }
  END { exit !passed }'
