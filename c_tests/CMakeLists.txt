# The conformance suite. It tests an installed graphcomm: see docs/installing.md.
cmake_minimum_required(VERSION 3.20)
project(GraphCommTests C CXX)

find_package(GraphComm REQUIRED)
include(support/Programs.cmake)
include(support/Tests.cmake)

enable_testing()
graphcomm_add_families()
