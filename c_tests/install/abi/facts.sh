# shellcheck shell=bash
# The ABI as sorted lines, "file: fact". A break loses a line; an addition only gains some.
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
export LC_ALL=C

# The rest of these mangled names spells out MPI_Comm, which differs between MPIs.
takes_communicator='_Z[0-9]+((NBC_Comm|ompi_comm)_neighbors(_count)?|create_proclists_from_mpi_comm_topology)'

symbol_facts() {
  local library table
  for library in "$libdir"/libgraphcomm*.so.[0-9]* "$libdir/libgraphcomm_forwarders.a"; do
    # Only libgraphcomm_pmpi uses that library, and only that library the detail functions.
    # The symbols of Fortran modules are one compiler's.
    [[ $library != *_takeover.so* ]] || continue
    table=--dynamic
    [[ $library != *.a ]] || table=--extern-only
    nm --portability --defined-only $table "$library" |
      awk -v file="${library##*/}" 'NF > 1 && !/^graphcomm_detail_|_MOD_|_mp_/ { print file ": symbol " $1 }' |
      sed -E "s/($takes_communicator).*/\1/"
  done
}

# usage: describe c|c++ HEADER SCOPE
describe() {
  local flags root=$prefix/include/graphcomm
  read -r -a flags < <(pkg-config --cflags graphcomm)
  [ "$2" != graphcomm.hpp ] || flags+=(-std=c++17)
  "$DESCRIBE_HEADER" "$root/$3" "$root/$2" -x "$1" "${flags[@]}" |
    sed -e '/graphcomm_detail_/Id' -e 's/\bstruct //g' -e "s|^|$2 ($1): |"
}

header_facts() {
  local header
  find "$prefix/include/graphcomm" -type f -not -path '*/generated/*' -not -path '*/detail/*' \
    -printf 'header: %P\n'
  # Only the library makes a graphcomm_graph, so fields may be added at its end.
  describe c graphcomm.h "" | grep -v ': layout graphcomm_graph:'
  describe c hpcgraph.h ""
  # The generated declarations are the same in both languages.
  describe c++ hpcgraph.h detail/hpcgraph_
  while read -r header; do
    # That one only includes the headers of its folder.
    describe c++ "$header" "${header/mpib_tree.hpp/mpib/}"
  done < <(find "$prefix/include/graphcomm" -maxdepth 1 -name '*.hpp' -printf '%P\n')
}

facts() {
  {
    symbol_facts
    header_facts
  } | sort -u
}

# usage: lost_facts OLD NEW
# An adapter that was left out of this build has lost nothing.
lost_facts() {
  local line file
  comm --check-order -23 "$1" "$2" | while read -r line; do
    file=${line%%:*}
    [[ $file == libgraphcomm_*.so.* && ! -e $libdir/$file ]] || echo "$line"
  done
}
