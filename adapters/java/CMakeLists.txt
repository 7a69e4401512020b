find_package(Java QUIET COMPONENTS Development)
if(NOT Java_FOUND)
  graphcomm_leave_out_adapter("no JDK was found")
  return()
endif()

graphcomm_adapter(DESCRIPTION "The neighbour query of Open MPI's Java classes, served by graphcomm"
  PACKAGE graphcomm-java ENVIRONMENT "GRAPHCOMM_MPI=${GraphComm_MPI}")
