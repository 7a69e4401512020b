# libgraphcomm_pmpi is only a loader, and depends on no MPI. Once a program calls MPI, it loads
# libgraphcomm_takeover, which has the Fortran entries and brings libgraphcomm with the rest. The
# simulator links the calls in instead.
if(GraphComm_MPI STREQUAL "SimGrid")
  add_library(graphcomm_takeover STATIC takeover/linked.c)
  graphcomm_compile_settings(graphcomm_takeover)
  install(TARGETS graphcomm_takeover ARCHIVE)
  install(FILES simgrid.ld TYPE LIB RENAME libgraphcomm_pmpi.a)
  return()
endif()

graphcomm_adapter(DESCRIPTION "MPI's collectives in unchanged programs, served by graphcomm"
  SOURCES loader/entries.c loader/missing.c loader/objects.c loader/routes.c loader/takeover.c
  LINK ${CMAKE_DL_LIBS} STANDALONE)

add_library(graphcomm_takeover SHARED takeover/fortran.c loader/objects.c)
graphcomm_adapter_settings(graphcomm_takeover)
graphcomm_compile_settings(graphcomm_takeover)
target_link_libraries(graphcomm_takeover PRIVATE GraphComm::graphcomm ${CMAKE_DL_LIBS})
add_dependencies(graphcomm_takeover graphcomm_cargo)
add_dependencies(graphcomm_pmpi graphcomm_takeover)
install(PROGRAMS "$<TARGET_SONAME_FILE:graphcomm_takeover>" TYPE LIB)
target_compile_definitions(graphcomm_pmpi PRIVATE
  "TAKEOVER_SONAME=\"$<TARGET_SONAME_FILE_NAME:graphcomm_takeover>\"")
