add_executable(generate_graph generate_graph.cpp)
target_compile_features(generate_graph PRIVATE cxx_std_17)

# The benchmarks build the generator too, and show the output of every test that they have.
if(NOT PROJECT_NAME STREQUAL GraphCommApps)
  return()
endif()
add_test(NAME generator.files
  COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/test.sh" "$<TARGET_FILE:generate_graph>")
set_tests_properties(generator.files PROPERTIES LABELS generator TIMEOUT 60)
