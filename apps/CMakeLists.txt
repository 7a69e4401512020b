# Whole programs and their tests. They use an installed graphcomm; each subfolder is one.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(GraphCommApps C CXX)

find_package(GraphComm REQUIRED)
include(../c_tests/support/Programs.cmake)
include(../c_tests/support/Tests.cmake)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
enable_testing()
graphcomm_add_families()
