find_package(Java QUIET COMPONENTS Runtime Development)
if(NOT Java_FOUND)
  graphcomm_skip(java "there is no JDK")
  return()
endif()
if(GRAPHCOMM_WERROR)
  set(strict -Xlint:all -Werror)
endif()
get_filename_component(jdk "${Java_JAVAC_EXECUTABLE}" REALPATH)
get_filename_component(jdk "${jdk}/../.." ABSOLUTE)

set(sources Queries.java mpi/DistGraphNeighbors.java mpi/GraphComm.java mpi/MPIException.java)
add_custom_command(OUTPUT classes/Queries.class
  COMMAND "${Java_JAVAC_EXECUTABLE}" ${strict} -d "${CMAKE_CURRENT_BINARY_DIR}/classes" ${sources}
  DEPENDS ${sources} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
add_custom_target(neighbors_java_classes ALL DEPENDS classes/Queries.class)

add_library(neighbors_java_bindings SHARED bindings.c)
target_include_directories(neighbors_java_bindings SYSTEM PRIVATE
  "${jdk}/include" "${jdk}/include/linux")
target_include_directories(neighbors_java_bindings PRIVATE "${PROJECT_SOURCE_DIR}/support")
target_link_libraries(neighbors_java_bindings PRIVATE ${GraphComm_MPI_TARGET})

# The manual's recipe: an empty libmpi_java.so that needs the adapter first, and then the bindings.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(neighbors_java_front MODULE "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
set_target_properties(neighbors_java_front PROPERTIES OUTPUT_NAME mpi_java)
target_link_libraries(neighbors_java_front PRIVATE
  GraphComm::java -Wl,--no-as-needed neighbors_java_bindings)

graphcomm_test(java PROGRAM "${Java_JAVA_EXECUTABLE}" RANKS 3
  ENVIRONMENT UCX_ERROR_SIGNALS= IPATH_NO_BACKTRACE=1 HFI_NO_BACKTRACE=1
  ARGS -Xshare:auto -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx64m
    "-Djava.library.path=${CMAKE_CURRENT_BINARY_DIR}" -cp "${CMAKE_CURRENT_BINARY_DIR}/classes"
    Queries)
