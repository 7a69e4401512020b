graphcomm_find_fortran_bindings()
if(NOT MPI_Fortran_FOUND)
  return()
endif()

add_library(neighbors_fortran_spy OBJECT spy.c)
target_link_libraries(neighbors_fortran_spy PRIVATE GraphComm::graphcomm)

foreach(binding IN LISTS fortran_bindings)
  set(program neighbors_fortran_${binding})
  add_executable(${program} queries.F90 $<TARGET_OBJECTS:neighbors_fortran_spy>)
  target_compile_definitions(${program} PRIVATE USE_${binding})
  target_link_libraries(${program} PRIVATE GraphComm::fortran MPI::MPI_Fortran ${CMAKE_DL_LIBS})
  graphcomm_test(fortran_${binding} PROGRAM ${program} RANKS 3)
endforeach()

graphcomm_program(neighbors_fortran_spellings SOURCES spellings.c spy.c
  LINK GraphComm::fortran ${CMAKE_DL_LIBS})
set_target_properties(neighbors_fortran_spellings PROPERTIES ENABLE_EXPORTS ON)
graphcomm_test(fortran_spellings PROGRAM neighbors_fortran_spellings RANKS 3)
