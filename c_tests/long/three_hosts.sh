#!/bin/sh
# usage: three_hosts.sh LAUNCHER ARGUMENT...
# Runs a job of five ranks on three hosts, each with its own network namespace, name and /dev/shm.
# Their network lives in an outer namespace of its own, which ends with this script.
set -eu
PATH=$PATH:/usr/sbin:/sbin

if [ "$1" != --inside ]; then
  isolate="unshare --net --mount --uts"
  [ "$(id -u)" -eq 0 ] || isolate="$isolate --map-root-user"
  if ! $isolate ip link add probe type veth; then
    echo "Skipped: network namespaces cannot be made here"
    exit 77
  fi
  exec $isolate sh "$0" --inside "$@"
fi
launcher=$2
shift 2

mount -t tmpfs tmpfs /run
ip link set lo up
ip link add switch type bridge
ip address add 192.0.2.254/24 dev switch
ip link set switch up
hostname launcher
printf '127.0.0.1 localhost\n192.0.2.254 launcher\n' >/run/hosts
for number in 1 2 3; do
  host=host$number
  echo "192.0.2.$number $host" >>/run/hosts
  ip netns add $host
  ip link add "port$number" master switch up type veth peer name eth0 netns $host
  ip -n $host address add "192.0.2.$number/24" dev eth0
  ip -n $host link set eth0 up
  ip -n $host link set lo up
done
mount --bind /run/hosts /etc/hosts

agent=$(dirname "$0")/enter_host.sh
export OMPI_MCA_btl=self,vader,tcp UCX_TLS=self,tcp
if "$launcher" --version 2>&1 | grep -q HYDRA; then
  "$launcher" -launcher rsh -launcher-exec "$agent" -hosts host1:2,host2:2,host3:1 "$@"
else
  "$launcher" --mca plm_rsh_agent "$agent" --host host1:2,host2:2,host3:1 "$@"
fi

for number in 1 2 3; do
  bytes=$(ip netns exec host$number cat /sys/class/net/eth0/statistics/rx_bytes)
  echo "host$number received $bytes bytes over the network"
  [ "$bytes" -gt 1000000 ]
done
