# Builds the program in each folder against an installed graphcomm, as example_<folder>.
# One folder also builds by itself: mpicc *.c $(pkg-config --cflags --libs graphcomm)
cmake_minimum_required(VERSION 3.20)
project(GraphCommExamples C CXX)

if(NOT TARGET GraphComm::graphcomm)
  find_package(GraphComm REQUIRED)
endif()

foreach(example collectives communities exchanges halo neighbors streams tutorial two_sided)
  file(GLOB sources CONFIGURE_DEPENDS ${example}/*.c)
  add_executable(example_${example} ${sources})
  target_link_libraries(example_${example} PRIVATE GraphComm::graphcomm)
endforeach()
