#!/bin/sh
# usage: command.sh LAUNCHER... graphcomm-analytics
# Runs each kernel from file to file, on a graph whose results follow from the definitions by hand.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# A triangle 10 20 30 with one edge both ways, a tail to 40, and the isolated 50.
printf '10 20 0.5\n10 30 4\n20 10 1\n20 30 1.25\n40 30 2\n' >g.e
printf '%s\n' 10 20 30 40 50 >g.v

expect() {
  expected=$1
  shift
  "$@" g.e out >log
  got=$(awk '{ printf "%s%s", (NR > 1 ? " " : ""), ($2 ~ /\./ ? sprintf("%.4g", $2) : $2) }' out)
  [ "$got" = "$expected" ] || { echo "$*: $got, not $expected" && exit 1; }
  cut -d ' ' -f 1 out | cmp - g.v
}
far=9223372036854775807
expect "0 1 1 $far $far" "$@" bfs --source 10
expect "2 2 1 0 $far" "$@" bfs --undirected --source=40
expect "0 0.5 1.75 infinity infinity" "$@" sssp --source 10
expect "0.19 0.19 0.34 0.14 0.14" "$@" pagerank --damping 0.5 --iterations 1
expect "0.19 0.19 0.34 0.14 0.14" "$@" pagerank --damping 0.5 --tolerance 0.3
expect "10 10 10 10 50" "$@" wcc
expect "20 10 10 30 50" "$@" cdlp --iterations 1
expect "0.5 0.5 0.3333 0 0" "$@" lcc
grep -q '^load: .* 5 vertices, 5 directed edges$' log

# Two triangles and a bridge. Each has 3 of the 7 edges, and half of their ends: 6/7 - 1/2.
printf '1 2\n2 3\n3 1\n3 4\n4 5\n5 6\n6 4\n' >triangles.txt
"$@" louvain triangles.txt out >log
grep -qx 'modularity: 0.3571' log
printf '1 1\n2 1\n3 1\n4 4\n5 4\n6 4\n' | cmp - out

mkdir parts
printf 'ts,payer,payee,amount\n17,ann,=bob,0.5\n' >parts/1.csv
printf 'ts,payer,payee,amount\n18,=bob,"Lee, J",1.25\n' | gzip >parts/2.csv.gz
"$@" sssp parts out.csv --names --columns payer,payee,amount --source ann >log
LC_ALL=C sort out.csv >sorted
printf '%s\n' '"Lee, J",1.75' "'=bob,0.5" ann,0.0 name,value | cmp - sorted
printf 'ann ann\n' >loop.txt
"$@" wcc loop.txt out --names >log
cmp loop.txt out

# A refusal names its cause once, and leaves both files alone.
refuses() {
  cause=$1
  shift
  before=$(cat g.e out)
  if "$@" >log 2>&1; then echo "$*: it succeeded" && exit 1; fi
  [ "$(grep -c "^graphcomm-analytics: .*$cause" log)" = 1 ] || { cat log && exit 1; }
  [ "$before" = "$(cat g.e out)" ]
}
printf '1 2 1\n2 3 -0.5\n' >negative.txt
refuses "no vertex 11 to be the source" "$@" bfs g.e out --source 11
refuses "the edge 2 3 has -0.5" "$@" sssp negative.txt out --source 1
refuses "no vertex 'cy' to be the source" "$@" bfs parts out --names --columns payer,payee --source cy
refuses 'no column "paid"; the columns are "ts"' "$@" wcc parts out --names --columns payer,paid
refuses "one of the input's parts" "$@" wcc parts parts/1.csv
refuses "absent.e: .*No such file" "$@" wcc absent.e out
refuses "cannot write ./g.e: it is the input" "$@" wcc g.e ./g.e
refuses "cannot write absent/out: No such file" "$@" wcc g.e absent/out
refuses "bfs needs --source ID; see --help" "$@" bfs g.e out
"$@" --help | grep -q '^Usage: .* KERNEL INPUT OUTPUT'
