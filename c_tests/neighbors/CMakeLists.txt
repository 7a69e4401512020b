foreach(source queries.c weight_matrices.c exchange_cases.c exchange_random.c comm_class.cpp)
  get_filename_component(name ${source} NAME_WE)
  graphcomm_program(neighbors_${name} SOURCES ${source})
endforeach()

graphcomm_test(queries PROGRAM neighbors_queries RANKS 4)
graphcomm_test(weight_matrices PROGRAM neighbors_weight_matrices RANKS 1 2 3 4 5 6 7 8)
graphcomm_test(comm_class PROGRAM neighbors_comm_class RANKS 3)
graphcomm_test(exchange_cases PROGRAM neighbors_exchange_cases RANKS 4
  TRANSPORTS shared messages mixed)
graphcomm_test(exchange_random PROGRAM neighbors_exchange_random RANKS 1 2 TRANSPORTS shared)
graphcomm_test(exchange_random PROGRAM neighbors_exchange_random RANKS 3 6
  TRANSPORTS shared messages mixed)
graphcomm_test(exchange_split PROGRAM neighbors_exchange_random RANKS 5 TRANSPORTS mixed
  ENVIRONMENT GRAPHCOMM_TEST_MESSAGE_LIMIT=1000)

# The sanitizer has a malloc of its own.
if(NOT GRAPHCOMM_SANITIZE)
  graphcomm_program(neighbors_allocations SOURCES allocations.c)
  graphcomm_test(allocations PROGRAM neighbors_allocations RANKS 3 TRANSPORTS shared)
endif()

function(neighbors_linking name source library)
  graphcomm_program(neighbors_${name} SOURCES ${source} LINK ${library} ${CMAKE_DL_LIBS})
  target_compile_definitions(neighbors_${name} PRIVATE _GNU_SOURCE ${ARGN})
  target_link_options(neighbors_${name} PRIVATE -rdynamic)
  graphcomm_test(${name} PROGRAM neighbors_${name} RANKS 3)
endfunction()

add_library(neighbors_without_forwarders INTERFACE)
target_include_directories(neighbors_without_forwarders INTERFACE "${GraphComm_INCLUDE_DIR}")
target_link_libraries(neighbors_without_forwarders INTERFACE
  "${GraphComm_LIBRARY_DIR}/libgraphcomm.so.1" ${GraphComm_MPI_TARGET})
target_compile_definitions(neighbors_without_forwarders INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

neighbors_linking(c_prototypes own_prototypes.c GraphComm::graphcomm)
neighbors_linking(c_prototypes_static own_prototypes.c GraphComm::graphcomm_static)
neighbors_linking(c_header_last own_prototypes.c neighbors_without_forwarders HEADER_LAST)
neighbors_linking(cxx_prototypes own_prototypes.cpp GraphComm::graphcomm)
neighbors_linking(cxx_c_linkage own_prototypes.cpp GraphComm::graphcomm C_LINKAGE)
neighbors_linking(cxx_header_first own_prototypes.cpp neighbors_without_forwarders HEADER_FIRST)

foreach(adapter fortran java)
  if(TARGET GraphComm::${adapter})
    add_subdirectory(${adapter})
  else()
    graphcomm_skip(${adapter} "the adapter is not installed")
  endif()
endforeach()
