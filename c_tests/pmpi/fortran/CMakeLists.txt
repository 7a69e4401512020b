graphcomm_find_fortran_bindings()
if(NOT MPI_Fortran_FOUND)
  return()
endif()

foreach(binding IN LISTS fortran_bindings)
  set(program pmpi_fortran_${binding})
  add_executable(${program} calls.F90 $<TARGET_OBJECTS:pmpi_spy>)
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
  target_compile_definitions(${program} PRIVATE USE_${binding})
  # Without an interface, gfortran objects to MPI_IN_PLACE in the place of an array.
  target_compile_options(${program} PRIVATE
    "$<$<Fortran_COMPILER_ID:GNU>:-fallow-argument-mismatch;-w>")
  target_link_libraries(${program} PRIVATE MPI::MPI_Fortran ${CMAKE_DL_LIBS})
  graphcomm_test(fortran_${binding} PROGRAM ${program} RANKS 3 PRELOAD "${library}")
endforeach()
