if(NOT TARGET GraphComm::pmpi)
  graphcomm_skip(all "this graphcomm was built without libgraphcomm_pmpi")
  return()
endif()
set(library "$<TARGET_FILE:GraphComm::pmpi>")
find_package(Threads REQUIRED)

add_library(pmpi_spy SHARED spy.c)
target_include_directories(pmpi_spy PRIVATE ../support)
target_link_libraries(pmpi_spy PRIVATE ${GraphComm_MPI_TARGET} ${CMAKE_DL_LIBS})

# These are linked with the library, and the spy comes next. The other programs preload it.
function(pmpi_program name)
  graphcomm_program(pmpi_${name} SOURCES ${name}.c ${ARGN}
    LINK "${library}" pmpi_spy GraphComm::graphcomm Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(pmpi_${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

# Most tests are of what a taken call does, wherever MPI would be faster.
set(take_all GRAPHCOMM_TEST_TAKE_ALL=1)
function(pmpi_test name program)
  graphcomm_test(${name} PROGRAM pmpi_${program} ENVIRONMENT ${take_all} ${ARGN})
endfunction()

pmpi_program(differential movement.c reductions.c ../collectives/layouts.c)
pmpi_test(differential differential RANKS 1 2 3 4 5 6 7 8 ARGS 6)
pmpi_test(differential differential RANKS 5 TRANSPORTS mixed ARGS 6)
pmpi_test(many_calls differential RANKS 2 3 4 5 6 7 8 ARGS 72 TIMEOUT 600 LONG)

foreach(program meaning earning large_counts moments sessions tolerated)
  pmpi_program(${program})
endforeach()
pmpi_test(meaning meaning RANKS 3 TRANSPORTS shared messages)
pmpi_test(earning earning RANKS 5)
pmpi_test(large_counts large_counts RANKS 3)
pmpi_test(moments moments RANKS 3)
pmpi_test(sessions sessions RANKS 2)
pmpi_test(sessions_and_world sessions RANKS 2 ARGS world)
pmpi_test(tolerated tolerated RANKS 2 3)
pmpi_test(tolerated tolerated RANKS 5 TRANSPORTS mixed)

pmpi_program(settings)
function(pmpi_setting name)
  pmpi_test(${name} settings RANKS 3 ARGS ${ARGN})
endfunction()
pmpi_setting(chosen b 0 GRAPHCOMM_PMPI alltoallv,MPI_Bcast ENVIRONMENT GRAPHCOMM_PROFILE=1
  PRINTS "profile of 3 ranks.*MPI_Allreduce passed +9 .* 9 MPI_Allreduce: GRAPHCOMM_PMPI does not")
pmpi_setting(none - 0 GRAPHCOMM_PMPI none)
pmpi_setting(rank_0_decides ab 1 GRAPHCOMM_PMPI bcast)
pmpi_setting(misspelt - 0 GRAPHCOMM_PMPI bcast,alreduce PRINTS "GRAPHCOMM_PMPI has \"alreduce\"")
pmpi_setting(device_memory - 2 GRAPHCOMM_TEST_GPU 1)
pmpi_setting(failed_set_up - 1 IS_EXHAUSTED 1 PRINTS "left to MPI")
pmpi_setting(profile ab 0 GRAPHCOMM_PROFILE 1 PRINTS "profile of 3 ranks.*MPI_Allreduce taken +9 ")
graphcomm_test(no_gain PROGRAM pmpi_settings RANKS 3 ARGS - 0 GRAPHCOMM_PROFILE 1
  ENVIRONMENT FAKE_NODES=0,1,2 PRINTS " 9 MPI_Allreduce: MPI is as fast")

# Rank 1 starts in another way than the others.
foreach(program uneven uneven_profiled)
  graphcomm_program(pmpi_${program} SOURCES uneven.c LINK ${GraphComm_MPI_TARGET})
endforeach()
target_compile_definitions(pmpi_uneven_profiled PRIVATE HAS_PROFILER)
function(pmpi_uneven name others rank_1)
  graphcomm_test(${name} PROGRAM bash RANKS 2 ENVIRONMENT GRAPHCOMM_TEST_PATIENCE=2
    ARGS "${CMAKE_CURRENT_SOURCE_DIR}/uneven.sh" "${library}" "${others}" "${rank_1}" ${ARGN})
endfunction()
set(uneven $<TARGET_FILE:pmpi_uneven>)
set(profiled $<TARGET_FILE:pmpi_uneven_profiled>)
pmpi_uneven(rank_lacks_it ${uneven} "bare ${uneven}"
  FAILS_WITH "a rank made this MPI_Allreduce without libgraphcomm_pmpi")
pmpi_uneven(rank_lacks_it_and_off "env GRAPHCOMM_PMPI=none ${uneven}" "bare ${uneven}")
pmpi_uneven(rank_has_profiler "${uneven} barrier" "${profiled} barrier")
pmpi_uneven(rank_has_profiler_at_once ${uneven} ${profiled}
  FAILS_WITH "a rank made this MPI_Allreduce without libgraphcomm_pmpi")

add_executable(pmpi_host host.c)
target_link_libraries(pmpi_host PRIVATE ${CMAKE_DL_LIBS})
function(pmpi_hosted name)
  graphcomm_test(${name} PROGRAM pmpi_host RANKS 2 PRELOAD "${library}"
    ENVIRONMENT GRAPHCOMM_PROFILE=1 ${take_all} ARGS ${ARGN})
endfunction()
add_library(pmpi_plain MODULE plain.c)
target_link_libraries(pmpi_plain PRIVATE ${GraphComm_MPI_TARGET})
pmpi_hosted(late_mpi $<TARGET_FILE:pmpi_plain>
  PRINTS "sum is 23.*MPI_Alltoallv taken +2 |MPI_Alltoallv taken +2 .*sum is 23")

# As in Debian's sequential MUMPS, the solver is one library and its stand-in for MPI another.
add_library(pmpi_stand_in SHARED stand_in.c)
add_library(pmpi_solver SHARED solver.c)
target_link_libraries(pmpi_solver PRIVATE pmpi_stand_in)
add_library(pmpi_serial MODULE serial.c)
target_link_libraries(pmpi_serial PRIVATE pmpi_solver)
graphcomm_program(pmpi_with_solver SOURCES with_solver.c LINK pmpi_solver ${GraphComm_MPI_TARGET})
graphcomm_test(stand_in_linked PROGRAM pmpi_with_solver RANKS 2 PRELOAD "${library}")

function(pmpi_loading name)
  add_test(NAME pmpi.${name}
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/loading.sh" "${library}" ${name} ${ARGN})
  set_tests_properties(pmpi.${name} PROPERTIES LABELS pmpi TIMEOUT 60
    ENVIRONMENT "${GRAPHCOMM_ALLOW_ROOT};OMPI_MCA_rmaps_base_oversubscribe=1")
endfunction()
pmpi_loading(bystanders $<TARGET_FILE:pmpi_host> $<TARGET_FILE:pmpi_serial>)

add_library(pmpi_standard_mpi SHARED standard_abi.c)
target_compile_definitions(pmpi_standard_mpi PRIVATE IS_LIBRARY)
add_executable(pmpi_standard_abi standard_abi.c)
target_link_libraries(pmpi_standard_abi PRIVATE pmpi_standard_mpi)
pmpi_loading(standard_abi $<TARGET_FILE:pmpi_standard_abi>)

set(other openmpi)
if(GraphComm_MPI STREQUAL "Open MPI")
  set(other mpich)
endif()
find_program(GRAPHCOMM_OTHER_MPICC_${other} mpicc.${other})
find_program(GRAPHCOMM_OTHER_MPIRUN_${other} mpirun.${other})
if(GRAPHCOMM_OTHER_MPICC_${other} AND GRAPHCOMM_OTHER_MPIRUN_${other})
  pmpi_loading(other_mpi "${GRAPHCOMM_OTHER_MPICC_${other}}" "${GRAPHCOMM_OTHER_MPIRUN_${other}}")
else()
  graphcomm_skip(other_mpi "it needs Debian's ${other}")
endif()

add_subdirectory(fortran)
