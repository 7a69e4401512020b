# Builds programs against an installed graphcomm, for the tests and the benchmarks.
include_guard(GLOBAL)

set(GRAPHCOMM_FAMILIES "" CACHE STRING "The folders to configure; empty means all")
set(GRAPHCOMM_SHARED_DIR "" CACHE PATH "Optional folder with graphs/ and reference/, for extra checks")
option(GRAPHCOMM_SANITIZE "Build the programs with AddressSanitizer and LeakSanitizer" OFF)
# Off for sites, whose newer compilers may warn of things that change no result.
option(GRAPHCOMM_WERROR "Treat the compilers' warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The copy that was found must win over any in LD_LIBRARY_PATH, which modules and launchers set.
add_link_options(LINKER:--disable-new-dtags)

# graphcomm_program(<target> SOURCES <file>... [LINK <library>...] [OPENMP])
#
# Makes an ordinary executable target. LINK replaces the default, GraphComm::graphcomm.
function(graphcomm_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPENMP" "" "SOURCES;LINK")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "graphcomm_program(${target}) takes SOURCES, LINK and OPENMP")
  endif()
  if(NOT arg_LINK)
    set(arg_LINK GraphComm::graphcomm)
  endif()
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LINK} m)
  target_include_directories(${target} PRIVATE
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" "${PROJECT_SOURCE_DIR}/support")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>")
  set_target_properties(${target} PROPERTIES
    NO_SYSTEM_FROM_IMPORTED ON COMPILE_WARNING_AS_ERROR ${GRAPHCOMM_WERROR})
  if(arg_OPENMP)
    target_compile_options(${target} PRIVATE -fopenmp)
    target_link_options(${target} PRIVATE -fopenmp)
  endif()
  if(GRAPHCOMM_SANITIZE)
    target_compile_options(${target} PRIVATE -g -fsanitize=address -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=address)
  endif()
endfunction()

# Adds each subfolder that has a CMakeLists.txt, with GRAPHCOMM_FAMILY set to its name.
function(graphcomm_add_families)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" */CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE known)
  set(families ${known})
  if(GRAPHCOMM_FAMILIES)
    set(families ${GRAPHCOMM_FAMILIES})
  endif()
  foreach(GRAPHCOMM_FAMILY IN LISTS families)
    if(NOT GRAPHCOMM_FAMILY IN_LIST known)
      list(JOIN known ", " known)
      message(FATAL_ERROR "There is no family '${GRAPHCOMM_FAMILY}'. Choose from: ${known}")
    endif()
    add_subdirectory(${GRAPHCOMM_FAMILY})
  endforeach()
endfunction()
