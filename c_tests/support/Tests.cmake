# Registers CTest tests that run under the MPI launcher.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/Launcher.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Fortran.cmake")

option(GRAPHCOMM_ONE_NODE "Tune the launcher for more ranks than cores on one machine" ON)
option(GRAPHCOMM_LONG_TESTS "Also register the slow and memory-hungry tests" OFF)
set(GRAPHCOMM_TIMEOUT_FACTOR 1 CACHE STRING "A whole number that multiplies every time limit")

# For a test that starts the launcher itself: its own environment, and that of each rank.
set(GRAPHCOMM_LAUNCHER_ENVIRONMENT ${GRAPHCOMM_ALLOW_ROOT})
# glibc counts the freed blocks in a thread's cache as in use, which would look like a leak.
set(GRAPHCOMM_RANK_ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
set(graphcomm_preload "")
if(PROJECT_BINARY_DIR MATCHES "[ :]")
  message(WARNING "Tests that preload a library will fail: the loader cannot preload from a path "
    "with a space or a colon, such as ${PROJECT_BINARY_DIR}")
endif()

if(GRAPHCOMM_ONE_NODE AND GraphComm_MPI STREQUAL "Open MPI")
  # Naming the components spares each launch the search for network hardware.
  list(APPEND GRAPHCOMM_LAUNCHER_ENVIRONMENT
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=^ucx
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    PRTE_MCA_hwloc_default_binding_policy=none)
elseif(GRAPHCOMM_ONE_NODE)
  add_library(yield_when_idle MODULE "${CMAKE_CURRENT_LIST_DIR}/yield_when_idle.c")
  target_link_libraries(yield_when_idle PRIVATE ${CMAKE_DL_LIBS})
  list(APPEND GRAPHCOMM_LAUNCHER_ENVIRONMENT UCX_TLS=self,sm)
  set(graphcomm_preload "$<TARGET_FILE:yield_when_idle>")
endif()
if(GRAPHCOMM_ONE_NODE)
  list(APPEND GRAPHCOMM_LAUNCHER_ENVIRONMENT
    HWLOC_COMPONENTS=-pci,-opencl,-gl,-linuxio,-x86 OMP_WAIT_POLICY=passive)
endif()

if(GRAPHCOMM_SANITIZE)
  list(APPEND GRAPHCOMM_RANK_ENVIRONMENT
    ASAN_OPTIONS=verify_asan_link_order=0:allocator_may_return_null=1:fast_unwind_on_malloc=0
    "LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_LIST_DIR}/mpi_leaks.supp")
  # Tracing each allocation through MPI's frames is slow.
  math(EXPR GRAPHCOMM_TIMEOUT_FACTOR "${GRAPHCOMM_TIMEOUT_FACTOR} * 4")
endif()

set(graphcomm_transport_shared GRAPHCOMM_SHARED_MEMORY=1)
set(graphcomm_transport_messages GRAPHCOMM_SHARED_MEMORY=0)

# From 3 ranks on, these nodes are unequal and their ranks are not consecutive.
set(graphcomm_uneven_nodes FAKE_NODES=0,1,0,0,1,2,1,0,2)
set(GRAPHCOMM_EVERY_ROUTE "")
foreach(base shared messages)
  foreach(routing auto direct node)
    set(graphcomm_transport_${base}_${routing}
      ${graphcomm_transport_${base}} GRAPHCOMM_ROUTING=${routing} ${graphcomm_uneven_nodes})
    list(APPEND GRAPHCOMM_EVERY_ROUTE ${base}_${routing})
  endforeach()
endforeach()
set(graphcomm_transport_mixed ${graphcomm_transport_shared_node})

add_library(fake_nodes MODULE "${CMAKE_CURRENT_LIST_DIR}/fake_nodes.c")
target_link_libraries(fake_nodes PRIVATE ${GraphComm_MPI_TARGET})

# graphcomm_test(<name> PROGRAM <target or file> RANKS <count>...
#                [ARGS <argument>...]
#                [TRANSPORTS <transport>...]
#                [ENVIRONMENT <NAME=value>...]
#                [PRELOAD <library file>...]
#                [DEV_SHM <size>]           a /dev/shm of its own, such as 64m
#                [TIMEOUT <seconds>]        default 60
#                [FAILS_WITH | PRINTS <extended regular expression>]
#                [FIXTURES <name>...]       CTest fixtures that must run first
#                [LONG])
#
# Adds <family>.<name>.np<count>[.<transport>] for each combination, labelled with the family.
# A test passes with status 0 and is skipped with 77. With FAILS_WITH it must end with status 1
# and exactly one matching line on stderr. With PRINTS its stdout must also match.
#
# The transports "shared" and "messages" switch shared memory on and off. With "_auto", "_direct" or
# "_node" they also set the routing, on unequal fake nodes; GRAPHCOMM_EVERY_ROUTE lists those six.
# "mixed" is "shared_node", and adds the other five as long tests unless it is one itself. For other
# nodes, put FAKE_NODES in ENVIRONMENT, as fake_nodes.c describes.
function(graphcomm_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LONG" "PROGRAM;DEV_SHM;TIMEOUT;FAILS_WITH;PRINTS"
    "RANKS;ARGS;TRANSPORTS;ENVIRONMENT;PRELOAD;FIXTURES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_PROGRAM OR NOT arg_RANKS)
    message(FATAL_ERROR "graphcomm_test(${name}) needs PROGRAM and RANKS, and known keywords only")
  endif()
  if(arg_LONG AND NOT GRAPHCOMM_LONG_TESTS)
    return()
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    if(NOT arg_TRANSPORTS)
      graphcomm_register_launch(${name}.np${ranks} ${ranks})
    endif()
    foreach(transport IN LISTS arg_TRANSPORTS)
      if(NOT DEFINED graphcomm_transport_${transport})
        message(FATAL_ERROR "graphcomm_test(${name}): unknown transport '${transport}'")
      endif()
      graphcomm_register_launch(${name}.np${ranks}.${transport} ${ranks}
        ${graphcomm_transport_${transport}})
    endforeach()
    if("mixed" IN_LIST arg_TRANSPORTS AND GRAPHCOMM_LONG_TESTS AND NOT arg_LONG)
      graphcomm_register_other_routes(${name}.np${ranks} ${ranks})
    endif()
  endforeach()
endfunction()

function(graphcomm_register_other_routes name ranks)
  set(arg_LONG ON)
  foreach(route IN LISTS GRAPHCOMM_EVERY_ROUTE)
    if(NOT route STREQUAL "shared_node" AND NOT route IN_LIST arg_TRANSPORTS)
      graphcomm_register_launch(${name}.${route} ${ranks} ${graphcomm_transport_${route}})
    endif()
  endforeach()
endfunction()

# One combination of graphcomm_test, whose arg_* variables it reads.
function(graphcomm_register_launch name ranks)
  set(environment ${GRAPHCOMM_RANK_ENVIRONMENT} ${ARGN} ${arg_ENVIRONMENT})
  set(preload ${arg_PRELOAD} ${graphcomm_preload})
  if(environment MATCHES "FAKE_NODES=")
    list(APPEND preload "$<TARGET_FILE:fake_nodes>")
  endif()
  if(preload)
    list(JOIN preload ":" preload)
    list(APPEND environment "LD_PRELOAD=${preload}")
  endif()
  graphcomm_launch_command(command ${ranks} "${arg_PROGRAM}" ${environment})
  if(arg_DEV_SHM)
    list(PREPEND command sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/with_dev_shm.sh" ${arg_DEV_SHM})
  endif()
  set(name ${GRAPHCOMM_FAMILY}.${name})
  if(DEFINED arg_FAILS_WITH)
    add_test(NAME ${name} COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_failure.sh"
      "${arg_FAILS_WITH}" ${command} ${arg_ARGS})
  elseif(DEFINED arg_PRINTS)
    add_test(NAME ${name} COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_output.sh"
      "${arg_PRINTS}" ${command} ${arg_ARGS})
  else()
    add_test(NAME ${name} COMMAND ${command} ${arg_ARGS})
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 60)
  endif()
  math(EXPR timeout "${arg_TIMEOUT} * ${GRAPHCOMM_TIMEOUT_FACTOR}")
  set_tests_properties(${name} PROPERTIES
    LABELS ${GRAPHCOMM_FAMILY} TIMEOUT ${timeout} SKIP_RETURN_CODE 77
    ENVIRONMENT "${GRAPHCOMM_LAUNCHER_ENVIRONMENT}" FIXTURES_REQUIRED "${arg_FIXTURES}")
  if(arg_LONG)
    set_tests_properties(${name} PROPERTIES LABELS "${GRAPHCOMM_FAMILY};long" RUN_SERIAL ON)
  endif()
endfunction()
