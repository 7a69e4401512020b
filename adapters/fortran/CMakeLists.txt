include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  graphcomm_leave_out_adapter("no Fortran compiler was found")
  return()
endif()
enable_language(Fortran)

include(Expand.cmake)
set(modules "${GRAPHCOMM_STAGE}/graphcomm/fortran")
set(source "${modules}/graphcomm.f90")
graphcomm_expand_fortran("${source}" base halo graph route stream graphcomm)

# The module needs Fortran 2018, and the neighbour queries need no Fortran at all.
include(CheckSourceCompiles)
check_source_compiles(Fortran [[
module m
contains
  subroutine s(a)
    real, contiguous :: a(..)
    print *, size(a, rank(a)), is_contiguous(a)
  end subroutine
end module
end
]] GRAPHCOMM_FORTRAN_HAS_ASSUMED_RANK SRC_EXT f90)
set(sources neighbors.c handles.c)
if(GRAPHCOMM_FORTRAN_HAS_ASSUMED_RANK)
  list(APPEND sources "${source}")
else()
  message(WARNING "graphcomm: leaving out the Fortran module, which needs Fortran 2018")
endif()

graphcomm_adapter(DESCRIPTION "The module graphcomm, and MPI's neighbour queries, for Fortran"
  SOURCES ${sources} LINK ${CMAKE_DL_LIBS} CFLAGS "-I\${libdir}/graphcomm/fortran")
set_target_properties(graphcomm_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}")
target_compile_options(graphcomm_fortran PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wall;-frecursive>")
# Beside the libraries, because a .mod file depends on the compiler and the processor.
install(DIRECTORY "${modules}" DESTINATION ${CMAKE_INSTALL_LIBDIR}/graphcomm)
