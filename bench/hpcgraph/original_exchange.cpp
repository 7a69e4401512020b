// The only file that sees HPCGraph's own comms.h.
#include <stdint.h>

// The original does not say so, and static analysis would follow a failed malloc past it.
[[noreturn]] void throw_err(const char *message, int32_t rank);

#include <comms.h>

extern "C" void run_original(void *comm) { exchange_data(static_cast<mpi_data_t *>(comm)); }
