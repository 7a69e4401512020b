graphcomm_find_fortran_bindings()
if(NOT MPI_Fortran_FOUND)
  return()
endif()

foreach(binding IN LISTS fortran_bindings)
  set(program pmpi_fortran_${binding})
  add_executable(${program} calls.F90)
  target_compile_definitions(${program} PRIVATE USE_${binding})
  # Without an interface, gfortran objects to MPI_IN_PLACE in the place of an array.
  target_compile_options(${program} PRIVATE
    "$<$<Fortran_COMPILER_ID:GNU>:-fallow-argument-mismatch;-w>")
  target_link_libraries(${program} PRIVATE pmpi_spy MPI::MPI_Fortran)
  graphcomm_test(fortran_${binding} PROGRAM ${program} RANKS 3 PRELOAD "${library}"
    ENVIRONMENT ${take_all})
endforeach()

if("mpif_h" IN_LIST fortran_bindings)
  add_library(pmpi_fortran_module MODULE module.F90)
  target_link_libraries(pmpi_fortran_module PRIVATE MPI::MPI_Fortran)
  set(solver $<TARGET_FILE:pmpi_serial>)
  set(module $<TARGET_FILE:pmpi_fortran_module>)
  pmpi_hosted(fortran_module ${module} PRINTS "sum is 3.*MPI_Allreduce taken|taken.*sum is 3")
  pmpi_hosted(stand_in_first ${solver} ${module} ${solver} PRINTS "sum is 3")
  pmpi_hosted(stand_in_last ${module} ${solver} PRINTS "sum is 3")
  pmpi_hosted(off ${solver} ${module} ENVIRONMENT GRAPHCOMM_PMPI=none
    PRINTS "takes over nothing: GRAPHCOMM_PMPI is none")
endif()
