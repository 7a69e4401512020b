# Starts programs under MPI. A site names its own launcher with FindMPI's variables:
# MPIEXEC_EXECUTABLE, MPIEXEC_NUMPROC_FLAG, MPIEXEC_PREFLAGS and MPIEXEC_POSTFLAGS.
include_guard(GLOBAL)

# graphcomm_launch_command(<variable> <ranks> <program> [<NAME=value>...])
#
# The settings are made inside each rank, because launchers do not always forward the environment.
function(graphcomm_launch_command variable ranks program)
  if(NOT MPIEXEC_EXECUTABLE)
    message(FATAL_ERROR "No MPI launcher was found: set MPIEXEC_EXECUTABLE")
  endif()
  if(TARGET ${program})
    set(program "$<TARGET_FILE:${program}>")
  endif()
  set(${variable}
    "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
    env ${ARGN} "${program}" ${MPIEXEC_POSTFLAGS}
    PARENT_SCOPE)
endfunction()

# Containers and CI machines run as root.
set(GRAPHCOMM_ALLOW_ROOT OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)

# Adds <family>.<name> as a test that is skipped, so that the summary shows what did not run.
function(graphcomm_skip name reason)
  message(NOTICE "Skipping ${GRAPHCOMM_FAMILY}.${name}: ${reason}")
  add_test(NAME ${GRAPHCOMM_FAMILY}.${name}
    COMMAND sh -c "echo \"Skipped: $0\" && exit 77" "${reason}")
  set_tests_properties(${GRAPHCOMM_FAMILY}.${name} PROPERTIES
    LABELS ${GRAPHCOMM_FAMILY} SKIP_RETURN_CODE 77)
endfunction()
