graphcomm_program(instructions_calls SOURCES calls.c)
# A count does not depend on how the ranks share the cores.
set(environment ${GRAPHCOMM_ALLOW_ROOT} OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe UCX_TLS=self,sm
  HWLOC_COMPONENTS=-pci,-opencl,-gl,-linuxio,-x86)
foreach(ranks 2 4)
  add_test(NAME instructions.np${ranks}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/count.sh" "${CMAKE_CURRENT_BINARY_DIR}/np${ranks}"
      "$<TARGET_FILE:instructions_calls>" ${ranks}
      "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  set_tests_properties(instructions.np${ranks} PROPERTIES LABELS instructions TIMEOUT 300
    SKIP_RETURN_CODE 77 RUN_SERIAL ON ENVIRONMENT "${environment}")
endforeach()
