# The benchmarks. They measure an installed graphcomm; `make bench` builds and runs them.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(GraphCommBenchmarks C CXX)

find_package(GraphComm REQUIRED)
include(../c_tests/support/Programs.cmake)
include(support/Benchmarks.cmake)

enable_testing()
graphcomm_add_families()
