find_program(GRAPHCOMM_CLANG clang)
if(GRAPHCOMM_CLANG)
  file(REAL_PATH "${GRAPHCOMM_CLANG}" clang)
  get_filename_component(llvm "${clang}/../.." ABSOLUTE)
  find_path(GRAPHCOMM_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS "${llvm}/include")
  find_library(GRAPHCOMM_LIBCLANG clang HINTS "${llvm}/lib")
endif()
if(NOT GRAPHCOMM_LIBCLANG OR NOT GRAPHCOMM_LIBCLANG_INCLUDE_DIR)
  graphcomm_skip(abi "it needs clang and libclang")
  return()
endif()

add_executable(describe_header describe_header.cpp)
target_include_directories(describe_header SYSTEM PRIVATE "${GRAPHCOMM_LIBCLANG_INCLUDE_DIR}")
target_link_libraries(describe_header PRIVATE "${GRAPHCOMM_LIBCLANG}")

list(APPEND environment "DESCRIBE_HEADER=$<TARGET_FILE:describe_header>")
install_test(abi check.sh)
install_test(abi.notices_breaks notices_breaks.sh)

add_custom_target(abi_baseline
  COMMAND "${CMAKE_COMMAND}" -E env ${environment} bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" --add
  DEPENDS describe_header VERBATIM)
