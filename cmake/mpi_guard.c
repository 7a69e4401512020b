// Makes a link against the wrong MPI fail, even for objects that never saw our headers.
//
// This declares one of the other MPI's symbols as weak and thread-local. If that MPI is absent, the
// reference is harmless. If it is on the link line, the linker refuses the clash with the ordinary
// symbol and prints this object's file name, which names both MPIs.
#include "graphcomm_config.h"

#if GRAPHCOMM_BUILT_WITH_OPEN_MPI
#define SYMBOL_OF_OTHER_MPI MPIR_Dup_fn
#else
#define SYMBOL_OF_OTHER_MPI ompi_mpi_comm_world
#endif

extern __attribute__((weak)) _Thread_local char SYMBOL_OF_OTHER_MPI;

__attribute__((used)) static char *refer_to_other_mpi(void) { return &SYMBOL_OF_OTHER_MPI; }
