cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH repository)
add_executable(graphalytics_generator "${repository}/apps/generator/generate_graph.cpp")
target_compile_features(graphalytics_generator PRIVATE cxx_std_17)
graphcomm_program(graphalytics_publish SOURCES publish.c)
find_program(GRAPHCOMM_ANALYTICS graphcomm-analytics HINTS "${GraphComm_DATA_DIR}/../../bin" REQUIRED)

add_test(NAME graphalytics.compare WORKING_DIRECTORY "${repository}"
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${CMAKE_CURRENT_BINARY_DIR}"
    "$<TARGET_FILE:graphalytics_generator>" "$<TARGET_FILE:graphalytics_publish>"
    "${GRAPHCOMM_ANALYTICS}" "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
set_tests_properties(graphalytics.compare PROPERTIES LABELS graphalytics TIMEOUT 3600
  SKIP_RETURN_CODE 77 RUN_SERIAL ON ENVIRONMENT "${GRAPHCOMM_ALLOW_ROOT};HYDRA_BINDING=core")
