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

add_executable(example_cxx cxx/degrees.cpp)
target_compile_features(example_cxx PRIVATE cxx_std_17)
target_link_libraries(example_cxx PRIVATE GraphComm::graphcomm)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER AND TARGET GraphComm::fortran)
  enable_language(Fortran)
  find_package(MPI QUIET COMPONENTS Fortran)
  if(MPI_Fortran_HAVE_F08_MODULE)
    add_executable(example_fortran fortran/heat.f90)
    target_link_libraries(example_fortran PRIVATE GraphComm::fortran MPI::MPI_Fortran)
  endif()
endif()
