graphcomm_program(kernels_against_serial SOURCES main.cpp against_serial.cpp bad_input.cpp inputs.cpp)
graphcomm_test(seeded PROGRAM kernels_against_serial RANKS 8 TRANSPORTS mixed TIMEOUT 300
  ENVIRONMENT GRAPHCOMM_NUM_THREADS=1)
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
