# Defines the GraphComm:: targets over a folder of built libraries, installed or not.
# <scope> is GLOBAL or empty.

function(graphcomm_import_library scope libdir soname mpi_guard includes)
  set(shared "${libdir}/${soname}")
  set(common "${libdir}/${mpi_guard}" ${GraphComm_MPI_TARGET})

  # As in the linker script, the shared library follows the forwarders that call it.
  add_library(GraphComm::graphcomm SHARED IMPORTED ${scope})
  set_target_properties(GraphComm::graphcomm PROPERTIES
    IMPORTED_LOCATION "${shared}" IMPORTED_SONAME ${soname}
    INTERFACE_LINK_LIBRARIES "${libdir}/libgraphcomm_forwarders.a;${shared};${common}")

  add_library(GraphComm::graphcomm_static STATIC IMPORTED ${scope})
  set_target_properties(GraphComm::graphcomm_static PROPERTIES
    IMPORTED_LOCATION "${libdir}/libgraphcomm.a"
    INTERFACE_LINK_LIBRARIES "${common};pthread;dl;rt;m")

  set_target_properties(GraphComm::graphcomm GraphComm::graphcomm_static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${includes}"
    INTERFACE_COMPILE_DEFINITIONS "$<$<COMPILE_LANGUAGE:CXX>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")

  list(GET includes 0 headers)
  add_library(GraphComm::hpcgraph INTERFACE IMPORTED ${scope})
  set_target_properties(GraphComm::hpcgraph PROPERTIES
    INTERFACE_LINK_LIBRARIES GraphComm::graphcomm
    INTERFACE_INCLUDE_DIRECTORIES "${headers}/graphcomm/hpcgraph"
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-include graphcomm/hpcgraph.h>")
endfunction()

# An adapter overrides another library's symbols, often ones that the program never names. So it
# goes first on the link line, and stays there under --as-needed.
function(graphcomm_import_adapter scope libdir name soname)
  add_library(GraphComm::${name} SHARED IMPORTED ${scope})
  set_target_properties(GraphComm::${name} PROPERTIES
    IMPORTED_LOCATION "${libdir}/${soname}" IMPORTED_SONAME ${soname}
    INTERFACE_LINK_OPTIONS "LINKER:--push-state,--no-as-needed,${libdir}/${soname},--pop-state"
    INTERFACE_LINK_LIBRARIES GraphComm::graphcomm)
  if(name STREQUAL "fortran")
    set_property(TARGET GraphComm::fortran PROPERTY
      INTERFACE_INCLUDE_DIRECTORIES "${libdir}/graphcomm/fortran")
  endif()
endfunction()
