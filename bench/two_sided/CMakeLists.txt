if(NOT TARGET GraphComm::petsc)
  graphcomm_skip(all "there is no PETSc for ${GraphComm_MPI} to compare with")
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSc REQUIRED QUIET IMPORTED_TARGET PETSc)

graphcomm_program(two_sided_bench SOURCES discovery.c
  LINK GraphComm::graphcomm PkgConfig::PETSc ${CMAKE_DL_LIBS})
set(adapter $<TARGET_FILE:GraphComm::petsc>)
graphcomm_benchmark(discovery PROGRAM two_sided_bench ARGS ${adapter})
graphcomm_benchmark(discovery_messages PROGRAM two_sided_bench ARGS ${adapter}
  ENVIRONMENT GRAPHCOMM_SHARED_MEMORY=0)
