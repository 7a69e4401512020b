find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(analytics_algorithms STATIC
  communities.cpp components.cpp cores.cpp fixed_halo.cpp pagerank.cpp results.cpp search.cpp
  settle.cpp)
target_link_libraries(analytics_algorithms PUBLIC GraphComm::graphcomm OpenMP::OpenMP_CXX)
target_compile_options(analytics_algorithms PUBLIC -Wall -Wextra)

add_executable(analytics main.cpp options.cpp)
target_link_libraries(analytics PRIVATE analytics_algorithms)

add_subdirectory(tests)
