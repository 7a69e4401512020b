cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH repository)
add_subdirectory("${repository}/apps/generator" generator)

# exchange_data beside the original's, which is inline in its comms.h.
set(headers "$ENV{HPCGRAPH_HEADERS}")
if(headers)
  cmake_path(ABSOLUTE_PATH headers BASE_DIRECTORY "${repository}")
  if(NOT EXISTS "${headers}/comms.h")
    message(FATAL_ERROR "HPCGRAPH_HEADERS: there is no ${headers}/comms.h")
  endif()
elseif(EXISTS "${GRAPHCOMM_SHARED_DIR}/reference/hpcgraph/comms.h")
  set(headers "${GRAPHCOMM_SHARED_DIR}/reference/hpcgraph")
endif()
graphcomm_program(hpcgraph_exchange SOURCES exchange.c OPENMP)
if(headers)
  target_sources(hpcgraph_exchange PRIVATE original_exchange.cpp)
  target_include_directories(hpcgraph_exchange SYSTEM PRIVATE "${headers}")
  target_compile_definitions(hpcgraph_exchange PRIVATE WITH_ORIGINAL)
endif()
graphcomm_benchmark(exchange PROGRAM hpcgraph_exchange ENVIRONMENT OMP_NUM_THREADS=1)

# These scripts start the launcher themselves. Relative paths start at the top of the repository.
function(hpcgraph_script_benchmark name ranks tool)
  add_test(NAME hpcgraph.${name} WORKING_DIRECTORY "${repository}"
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${CMAKE_CURRENT_BINARY_DIR}"
      "$<TARGET_FILE:generate_graph>" "$<TARGET_FILE:${tool}>"
      "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  set_tests_properties(hpcgraph.${name} PROPERTIES LABELS hpcgraph TIMEOUT 3600
    SKIP_RETURN_CODE 77 RUN_SERIAL ON ENVIRONMENT "${GRAPHCOMM_ALLOW_ROOT}")
endfunction()

graphcomm_program(hpcgraph_build_graph SOURCES build_graph.c OPENMP)
hpcgraph_script_benchmark(threads 1 hpcgraph_build_graph)

add_library(hpcgraph_probe MODULE probe.c)
target_link_libraries(hpcgraph_probe PRIVATE GraphComm::graphcomm)
target_link_options(hpcgraph_probe PRIVATE LINKER:--as-needed) # the probe wants only the MPI
hpcgraph_script_benchmark(compare 2 hpcgraph_probe)
add_executable(hpcgraph_touch_pages touch_pages.c)
set_property(TEST hpcgraph.compare hpcgraph.threads APPEND
  PROPERTY ENVIRONMENT "TOUCH_PAGES=$<TARGET_FILE:hpcgraph_touch_pages>")
