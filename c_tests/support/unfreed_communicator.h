// For a test that leaves a communicator alive at MPI_Finalize on purpose. MPICH then never frees
// what it made for it, nor Open MPI its table of attributes.
#ifndef GRAPHCOMM_TESTS_UNFREED_COMMUNICATOR_H
#define GRAPHCOMM_TESTS_UNFREED_COMMUNICATOR_H

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTNEXTLINE(misc-definitions-in-headers): LeakSanitizer looks this up in the program.
const char *__lsan_default_suppressions(void) {
  return "leak:MPI_Cart_create\nleak:ompi_attr_set_c\n";
}

#ifdef __cplusplus
}
#endif

#endif
