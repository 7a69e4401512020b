graphcomm_program(cxx_front SOURCES front.cpp)
target_compile_features(cxx_front PRIVATE cxx_std_17)
graphcomm_test(front PROGRAM cxx_front RANKS 1 3 4)
graphcomm_test(undrained PROGRAM cxx_front RANKS 1 ARGS undrained
  FAILS_WITH "^graphcomm_stream_free: ")

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
add_test(NAME cxx.slips COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/slips.sh" "${CMAKE_CXX_COMPILER}"
  "-I${GraphComm_INCLUDE_DIR}" ${includes} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
math(EXPR timeout "120 * ${GRAPHCOMM_TIMEOUT_FACTOR}")
set_tests_properties(cxx.slips PROPERTIES LABELS cxx TIMEOUT ${timeout})
