#!/bin/sh
# usage: enter_host.sh HOST COMMAND...
# Stands in for rsh in three_hosts.sh.
host=$1
shift
exec ip netns exec "$host" unshare --uts --ipc sh -c \
  "hostname $host && mount -t tmpfs tmpfs /dev/shm && { $*; }"
