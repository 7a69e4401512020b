#!/bin/bash
# The ABI check reports each kind of break, and lets additions pass.
. "$(dirname "$0")/facts.sh"
install_moved
headers=$prefix/include/graphcomm
# The C++ classes are slow to parse and play no part here.
find "$headers" -maxdepth 1 -name '*.hpp' -delete
facts >before

echo 'int graphcomm_new_call(void); struct graphcomm_new { int field; };' >>"$headers/graphcomm.h"
echo 'int new_symbol;' | cc -x c -c -o new.o -
ar r "$libdir/libgraphcomm_forwarders.a" new.o
facts >after
[ -z "$(lost_facts before after)" ] || fail "an addition counts as a break"
[ "$(comm -13 before after | grep -c -E 'graphcomm_new|new_symbol')" -eq 4 ] || fail "additions unseen"

sed -i -e 's/graphcomm_version(void)/graphcomm_version(int)/' \
  -e 's/uint64_t n_ghost;/uint64_t inserted, n_ghost;/' "$headers"/generated/*.h
objcopy --localize-symbol=get_value "$libdir/libgraphcomm_forwarders.a"
echo 'int nothing;' | cc -x c -shared -o "$libdir/libgraphcomm.so.1" -
facts >after
lost_facts before after >lost
for fact in 'declares graphcomm_version' 'layout.* dist_graph_t: 192' 'field.*dist_graph_t.n_total' \
  'forwarders.a: symbol get_value$' 'so.1: symbol graphcomm_last_error$'; do
  grep -q -e "$fact" lost || fail "the loss of '$fact' went unnoticed"
done
