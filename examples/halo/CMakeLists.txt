add_library(halo_kernels OBJECT components.c load.c pagerank.c)
target_link_libraries(halo_kernels PUBLIC GraphComm::graphcomm)
graphcomm_program(halo_analytics SOURCES main.c LINK halo_kernels)

graphcomm_program(halo_against_serial SOURCES tests/serial.c LINK halo_kernels)
foreach(ranks 1 3)
  graphcomm_test(serial PROGRAM halo_against_serial RANKS ${ranks} ARGS random${ranks}.bin)
endforeach()

# The edges 0->1, 2->3, 3->4 and 4->2. Vertices 2 to 4 come to share nearly all the rank.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/tiny.el" "0 1\n2 3\n3 4\n4 2\n")
graphcomm_test(report PROGRAM halo_analytics RANKS 2 ARGS tiny.el
  PRINTS "highest PageRank: 0.29[0-9]* weak components: 2 $")
