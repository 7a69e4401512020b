if(NOT TARGET GraphComm::fortran)
  graphcomm_skip(all "the fortran adapter was not built")
  return()
endif()
graphcomm_find_fortran_bindings()
list(REMOVE_ITEM fortran_bindings mpif_h)

foreach(binding IN LISTS fortran_bindings)
  set(program fortran_front_${binding})
  add_executable(${program} front.F90)
  target_compile_definitions(${program} PRIVATE USE_${binding})
  target_link_libraries(${program} PRIVATE GraphComm::fortran MPI::MPI_Fortran)
  set_target_properties(${program} PROPERTIES Fortran_MODULE_DIRECTORY ${binding})
  graphcomm_test(${binding} PROGRAM ${program} RANKS 3 4)
endforeach()

if("mpi_f08" IN_LIST fortran_bindings)
  graphcomm_test(without_ierror PROGRAM fortran_front_mpi_f08 RANKS 1 ARGS fail
    FAILS_WITH "^graphcomm_graph_load_table: .*absent")

  # As with another compiler: the installed source, in the place of the installed .mod files.
  add_executable(fortran_from_source front.F90 "${GraphComm_LIBRARY_DIR}/graphcomm/fortran/graphcomm.f90")
  target_compile_definitions(fortran_from_source PRIVATE USE_mpi_f08)
  target_compile_options(fortran_from_source PRIVATE -O0
    "$<$<Fortran_COMPILER_ID:GNU>:-std=f2018;-Wall;-fcheck=bounds,mem>")
  target_link_libraries(fortran_from_source PRIVATE
    "$<TARGET_FILE:GraphComm::fortran>" GraphComm::graphcomm MPI::MPI_Fortran)
  set_target_properties(fortran_from_source PROPERTIES Fortran_MODULE_DIRECTORY from_source
    COMPILE_WARNING_AS_ERROR ${GRAPHCOMM_WERROR})
  graphcomm_test(from_source PROGRAM fortran_from_source RANKS 1)
endif()
