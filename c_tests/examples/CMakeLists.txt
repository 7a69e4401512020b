# The examples, built as a user builds them, give the right results. ../manual runs them as the pages do.
cmake_path(SET examples NORMALIZE "${PROJECT_SOURCE_DIR}/../examples")
add_compile_options(-Wall -Wextra)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GRAPHCOMM_WERROR})
add_subdirectory("${examples}" programs)

graphcomm_test(collectives PROGRAM example_collectives RANKS 3 PRINTS "^vertex 100 has degree 11 $")
graphcomm_test(exchanges PROGRAM example_exchanges RANKS 3
  PRINTS "^0->1 from rank 0 3->0 from rank 1 $")
graphcomm_test(neighbors PROGRAM example_neighbors RANKS 3)
graphcomm_test(streams PROGRAM example_streams RANKS 3 PRINTS "^300000 triangles $")
graphcomm_test(two_sided PROGRAM example_two_sided RANKS 3
  PRINTS "^rank 0 serves: vertex 1 to rank 1, vertex 2 to rank 2, vertex 9 to rank 2 $")

# Two triangles and a bridge.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/triangles.txt" "1 2\n2 3\n3 1\n3 4\n4 5\n5 6\n6 4\n")
graphcomm_test(communities PROGRAM example_communities RANKS 3 ARGS triangles.txt communities.txt
  PRINTS "^2 communities, modularity 0.3571 $")

# The edges 0->1, 2->3, 3->4 and 4->2. Vertices 2 to 4 come to share nearly all the rank.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/tiny.el" "0 1\n2 3\n3 4\n4 2\n")
graphcomm_test(halo PROGRAM example_halo RANKS 2 ARGS tiny.el
  PRINTS "highest PageRank: 0.29[0-9]* weak components: 2 $")

graphcomm_test(cxx PROGRAM sh RANKS 1 ARGS -c "$0 tiny.el degrees.txt && cat degrees.txt"
  $<TARGET_FILE:example_cxx> PRINTS "^0 0 1 1 2 1 3 1 4 1 $")
if(TARGET example_fortran)
  # Three steps spread 64 as 1, 6, 15, 20, 15, 6 and 1.
  graphcomm_test(fortran PROGRAM example_fortran RANKS 3 PRINTS "^ 15.0  6.0  1.0  0.0 $")
else()
  graphcomm_skip(fortran "it needs the fortran adapter and mpi_f08")
endif()

graphcomm_program(examples_halo_serial SOURCES halo_serial.c
  "${examples}/halo/components.c" "${examples}/halo/load.c" "${examples}/halo/pagerank.c")
target_include_directories(examples_halo_serial PRIVATE "${examples}/halo")
foreach(ranks 1 3)
  graphcomm_test(halo_serial PROGRAM examples_halo_serial RANKS ${ranks} ARGS random${ranks}.bin)
endforeach()

graphcomm_test(unknown_source PROGRAM example_tutorial RANKS 1 ARGS weighted.txt 7 unwritten.txt
  FAILS_WITH "^graphcomm_graph_owners: .*7")
graphcomm_test(bad_source PROGRAM example_tutorial RANKS 1 ARGS weighted.txt x unwritten.txt
  FAILS_WITH "^the source is not a number$")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/weighted.txt" "0 1 0.5\n")
