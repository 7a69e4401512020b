#!/bin/sh
# usage: killed_rank.sh LAUNCH_COMMAND...
# The job, one of whose ranks gets killed, must fail in time and leave no segment of ours behind.
set -eux
segments() { find /dev/shm -maxdepth 1 -name 'graphcomm*' | sort; }

before=$(segments)
status=0
printed=$(timeout 60 "$@") || status=$?
echo "$printed" | grep 'about to be killed'
[ "$status" -ne 0 ]
[ "$status" -ne 124 ]
[ "$(segments)" = "$before" ]
