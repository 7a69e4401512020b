# The parent folder's programs again, as C++11. A file's language is set for a whole folder.
set_source_files_properties(${suite} ../failures.c PROPERTIES LANGUAGE CXX)
set_source_files_properties(../model.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# hpcgraph_cxx_program(<target> <headers> <library> <source>...)
function(hpcgraph_cxx_program target headers library)
  graphcomm_program(${target} SOURCES ${ARGN} ../model.c LINK ${library} OPENMP)
  target_include_directories(${target} BEFORE PRIVATE "${headers}")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

hpcgraph_cxx_program(hpcgraph_cxx11 "${own_headers}" GraphComm::graphcomm_static ${suite})
target_compile_options(hpcgraph_cxx11 PRIVATE -O2)
graphcomm_test(cxx11 PROGRAM hpcgraph_cxx11 RANKS 1 2 3 7 ARGS ${everything}
  ENVIRONMENT ${one_thread})
hpcgraph_cxx_program(hpcgraph_cxx11_failures "${own_headers}" GraphComm::graphcomm ../failures.c)
hpcgraph_throw_tests(cxx11 hpcgraph_cxx11_failures)

# The relink, recompile and mixed routes, for a user whose own headers are in <headers>.
function(hpcgraph_old_header_routes name headers)
  set(relink hpcgraph_relink_${name})
  hpcgraph_cxx_program(${relink} "${headers}" GraphComm::graphcomm ${suite})
  target_compile_definitions(${relink} PRIVATE OLD_PROBE ${ARGN})
  graphcomm_test(relink.${name} PROGRAM ${relink} RANKS 1 2 7 ARGS ${everything}
    ENVIRONMENT ${one_thread})
  graphcomm_test(relink.${name}.threads PROGRAM ${relink} RANKS 3 ARGS random large
    ENVIRONMENT OMP_NUM_THREADS=2)

  set(old hpcgraph_old_object_${name})
  add_library(${old} OBJECT ../old_object.cpp)
  target_include_directories(${old} PRIVATE "${headers}")
  target_link_libraries(${old} PRIVATE GraphComm::graphcomm)
  target_compile_options(${old} PRIVATE -O0 -fopenmp)

  set(old_first "$<TARGET_OBJECTS:${old}>" "$<TARGET_OBJECTS:hpcgraph_recompiled>")
  set(new_first "$<TARGET_OBJECTS:hpcgraph_recompiled>" "$<TARGET_OBJECTS:${old}>")
  foreach(order old_first new_first)
    set(mixed hpcgraph_${order}_${name})
    graphcomm_program(${mixed} SOURCES ../model.c ${${order}} OPENMP)
    graphcomm_test(mixed.${name}.${order} PROGRAM ${mixed} RANKS 1 3 ARGS map faults random
      ENVIRONMENT ${one_thread})
  endforeach()
endfunction()

# The suite finds the old headers first, and the forced include must make them empty.
cmake_path(SET old_headers NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../old_headers")
add_library(hpcgraph_recompiled OBJECT ${suite})
target_include_directories(hpcgraph_recompiled PRIVATE
  "${old_headers}" "${PROJECT_SOURCE_DIR}/support")
target_link_libraries(hpcgraph_recompiled PRIVATE GraphComm::hpcgraph)
target_compile_options(hpcgraph_recompiled PRIVATE -O0 -fopenmp)
set_target_properties(hpcgraph_recompiled PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
graphcomm_program(hpcgraph_recompile SOURCES ../model.c "$<TARGET_OBJECTS:hpcgraph_recompiled>"
  OPENMP)
graphcomm_test(recompile PROGRAM hpcgraph_recompile RANKS 1 3 ARGS ${everything}
  ENVIRONMENT ${one_thread})

hpcgraph_old_header_routes(minimal "${old_headers}")
if(EXISTS "${GRAPHCOMM_SHARED_DIR}/reference/hpcgraph/comms.h")
  hpcgraph_old_header_routes(original "${GRAPHCOMM_SHARED_DIR}/reference/hpcgraph" OLD_EXCHANGES)
  # The original's header is not ours to lint; the same sources are linted with the minimal one.
  set_target_properties(hpcgraph_old_object_original hpcgraph_relink_original PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(hpcgraph_relink_original PRIVATE -Wno-unused-parameter)
else()
  graphcomm_skip(relink.original "GRAPHCOMM_SHARED_DIR does not have HPCGraph's headers")
endif()

# This one also needs each of the 40 symbols that the original's five objects define.
hpcgraph_cxx_program(hpcgraph_relink_failures "${old_headers}" GraphComm::graphcomm ../failures.c)
file(STRINGS ../mangled_names.txt mangled_names)
list(TRANSFORM mangled_names PREPEND "LINKER:--require-defined=")
target_link_options(hpcgraph_relink_failures PRIVATE ${mangled_names})
hpcgraph_throw_tests(relink hpcgraph_relink_failures)
