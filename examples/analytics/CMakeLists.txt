find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(analytics
  communities.cpp components.cpp cores.cpp fixed_halo.cpp main.cpp options.cpp pagerank.cpp
  results.cpp search.cpp settle.cpp)
target_link_libraries(analytics PRIVATE GraphComm::graphcomm OpenMP::OpenMP_CXX)
target_compile_options(analytics PRIVATE -Wall -Wextra)
