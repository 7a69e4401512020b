include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  graphcomm_leave_out_adapter("no Fortran compiler was found")
  return()
endif()

graphcomm_adapter(DESCRIPTION "MPI's Fortran neighbour queries, served by graphcomm"
  SOURCES neighbors.c LINK ${CMAKE_DL_LIBS})
