#!/bin/bash
# usage: check.sh [--add]
# Fails if anything in baseline.txt is gone or has changed. --add then records what is new.
. "$(dirname "$0")/facts.sh"
baseline=$SOURCES/c_tests/install/abi/baseline.txt
install_moved

facts >now
lost_facts "$baseline" now >lost
if grep . lost; then fail "the ABI has lost the lines above"; fi
echo "$(comm -13 "$baseline" now | wc -l) lines are newer than the baseline."
if [ "${1:-}" = --add ]; then sort -u -o "$baseline" "$baseline" now; fi
