# Writes pkg-config files that find the prefix from their own place, so that it can move.

# graphcomm_pkg_config(<name> DESCRIPTION <text> LIBS <flag>... [CFLAGS <flag>...]
#                      [LIBS_PRIVATE <flag>...] [REQUIRES <package>...])
function(graphcomm_pkg_config name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "LIBS;CFLAGS;LIBS_PRIVATE;REQUIRES")
  foreach(field LIBS CFLAGS LIBS_PRIVATE REQUIRES)
    list(JOIN arg_${field} " " arg_${field})
  endforeach()
  file(RELATIVE_PATH to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  string(REGEX REPLACE "/$" "" to_prefix "${to_prefix}")
  file(RELATIVE_PATH libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  file(RELATIVE_PATH includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package/graphcomm.pc.in" ${name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc"
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Sets <cflags> and <libs> to what MPI's wrapper would add, for users of a plain compiler.
function(graphcomm_mpi_flags cflags libs)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE flags)
  set(${cflags} ${flags} ${MPI_C_COMPILE_OPTIONS} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX PARENT_SCOPE)

  list(TRANSFORM GRAPHCOMM_MPI_RPATH PREPEND "-Wl,-rpath," OUTPUT_VARIABLE flags)
  foreach(library IN LISTS MPI_C_LIBRARIES)
    if(library MATCHES "^(.*)/lib([^/]+)\\.(so|a)$")
      list(APPEND flags "-L${CMAKE_MATCH_1}" -l${CMAKE_MATCH_2})
    else()
      list(APPEND flags "${library}")
    endif()
  endforeach()
  set(${libs} ${flags} PARENT_SCOPE)
endfunction()
