# The binary packages: `cpack` in the build directory makes a .tar.gz, and on Debian a .deb.

string(TOLOWER "${GraphComm_MPI}" mpi)
string(REPLACE " " "" mpi "${mpi}")

set(CPACK_GENERATOR TGZ)
# Without dpkg, CPack would label a .deb as i386.
find_program(GRAPHCOMM_DPKG dpkg)
if(GRAPHCOMM_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME graphcomm-${mpi})
set(CPACK_PACKAGE_FILE_NAME graphcomm-${PROJECT_VERSION}-${mpi}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The graphcomm contributors" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Libraries, headers and the conformance suite, for ${GraphComm_MPI}.")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# Not dpkg-shlibdeps, which would make every user install the adapters' PETSc.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc ERROR_QUIET)
string(REGEX MATCH "[0-9]+\\.[0-9]+" glibc "${glibc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${glibc}), libgcc-s1, lib${mpi}-dev")
if(petsc IN_LIST GraphComm_ADAPTERS)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libpetsc-real-dev)
endif()
# Both MPIs' packages own /usr/lib/libgraphcomm.so, so that plain -lgraphcomm works.
set(CPACK_DEBIAN_PACKAGE_PROVIDES graphcomm)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS graphcomm)
set(CPACK_DEBIAN_PACKAGE_REPLACES graphcomm)

include(CPack)
