add_library(kernels_inputs OBJECT inputs.cpp)
target_link_libraries(kernels_inputs PUBLIC GraphComm::graphcomm)
target_include_directories(kernels_inputs PRIVATE ../support)

graphcomm_program(kernels_against_serial LINK kernels_inputs
  SOURCES main.cpp against_serial.cpp bad_input.cpp building_blocks.cpp louvain.cpp)
# Compiling takes longer than running.
target_compile_options(kernels_against_serial PRIVATE -O1)
graphcomm_test(seeded PROGRAM kernels_against_serial RANKS 3 TRANSPORTS mixed TIMEOUT 300
  ENVIRONMENT GRAPHCOMM_NUM_THREADS=1)
graphcomm_test(seeded PROGRAM kernels_against_serial RANKS 8 TRANSPORTS mixed TIMEOUT 300
  ENVIRONMENT GRAPHCOMM_NUM_THREADS=1 LONG)
graphcomm_test(large PROGRAM kernels_against_serial RANKS 3 ARGS large TIMEOUT 300
  ENVIRONMENT GRAPHCOMM_NUM_THREADS=3)
if(EXISTS "${GRAPHCOMM_SHARED_DIR}/graphs")
  graphcomm_test(public PROGRAM kernels_against_serial RANKS 2 ARGS "${GRAPHCOMM_SHARED_DIR}/graphs")
else()
  graphcomm_skip(public "there is no folder of public graphs")
endif()

# simulate.sh runs this one on 256 simulated ranks.
graphcomm_program(kernels_many_ranks SOURCES many_ranks.c)
graphcomm_test(many_ranks PROGRAM kernels_many_ranks RANKS 5)

if(TARGET GraphComm::scotch)
  graphcomm_program(kernels_partition SOURCES partition.cpp LINK kernels_inputs GraphComm::scotch)
  graphcomm_test(partition PROGRAM kernels_partition RANKS 8 TIMEOUT 120)
else()
  graphcomm_skip(partition "the scotch adapter was not built")
endif()
