# A stranger's project in one language, C or CXX. Given GIT_URL it fetches graphcomm.
cmake_minimum_required(VERSION 3.20)
project(Outside ${LANGUAGE})

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(GraphComm GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(GraphComm)
else()
  find_package(GraphComm ${WANTED_VERSION} REQUIRED ${WANTED_COMPONENTS})
endif()
find_package(OpenMP REQUIRED COMPONENTS ${LANGUAGE})

set(CMAKE_${LANGUAGE}_STANDARD 11)
set(CMAKE_${LANGUAGE}_EXTENSIONS OFF)
# Otherwise the compiler would keep quiet about graphcomm's headers.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Werror)
configure_file(search.c search.cpp COPYONLY)
set(source_C search.c)
set(source_CXX "${PROJECT_BINARY_DIR}/search.cpp")

function(add_program name library)
  add_executable(${name} "${source_${LANGUAGE}}")
  target_link_libraries(${name} PRIVATE ${library} OpenMP::OpenMP_${LANGUAGE})
endfunction()

add_program(shared GraphComm::graphcomm)
add_program(static GraphComm::graphcomm_static)
add_program(forced GraphComm::hpcgraph)
target_compile_definitions(forced PRIVATE HEADER_IS_FORCED)
