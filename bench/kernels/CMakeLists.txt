set(one_thread GRAPHCOMM_NUM_THREADS=1)
graphcomm_program(kernels_weights SOURCES weights.c)
graphcomm_benchmark(weights PROGRAM kernels_weights ENVIRONMENT ${one_thread})

graphcomm_program(kernels_speed SOURCES speed.c)
graphcomm_benchmark(threads PROGRAM kernels_speed RANKS 1 ARGS threads)
# Both threads need a core.
set(unbound ${GRAPHCOMM_ALLOW_ROOT} OMPI_MCA_hwloc_base_binding_policy=none
  PRTE_MCA_hwloc_default_binding_policy=none)
set_tests_properties(kernels.threads PROPERTIES ENVIRONMENT "${unbound}")

set(GRAPHCOMM_EARLIER_SOURCES "" CACHE PATH "The sources of release 0.2.0, whose kernels are in C")
if(GRAPHCOMM_EARLIER_SOURCES)
  set(earlier "${GRAPHCOMM_EARLIER_SOURCES}/examples/graphalytics")
  foreach(name bfs cdlp lcc pagerank sssp support wcc)
    target_sources(kernels_speed PRIVATE "${earlier}/${name}.c")
  endforeach()
  target_include_directories(kernels_speed PRIVATE "${earlier}")
  target_compile_definitions(kernels_speed PRIVATE HAS_EARLIER_KERNELS)
  graphcomm_benchmark(earlier PROGRAM kernels_speed ARGS earlier ENVIRONMENT ${one_thread})
else()
  graphcomm_skip(earlier "it needs GRAPHCOMM_EARLIER_SOURCES")
endif()

find_program(GRAPHCOMM_PYTHON python3)
find_program(GRAPHCOMM_ANALYTICS graphcomm-analytics HINTS "${GraphComm_DATA_DIR}/../../bin" REQUIRED)
if(GRAPHCOMM_PYTHON)
  add_test(NAME kernels.louvain COMMAND "${GRAPHCOMM_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/louvain.py"
    "${CMAKE_CURRENT_BINARY_DIR}" "${GRAPHCOMM_SHARED_DIR}/graphs" "${GRAPHCOMM_ANALYTICS}"
    "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
  set(seven_ranks OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  set_tests_properties(kernels.louvain PROPERTIES LABELS kernels TIMEOUT 3600 SKIP_RETURN_CODE 77
    RUN_SERIAL ON ENVIRONMENT "${GRAPHCOMM_ALLOW_ROOT};${seven_ranks}")
else()
  graphcomm_skip(louvain "it needs Python")
endif()

graphcomm_program(kernels_merging SOURCES merging.c)
graphcomm_benchmark(merging PROGRAM kernels_merging ENVIRONMENT ${one_thread})

# docs/performance.md starts this one through cluster/hosts.
if(TARGET GraphComm::scotch)
  graphcomm_program(kernels_partition SOURCES partition.c LINK GraphComm::scotch)
endif()
