// The names of Graph500's aml. They are linked into the program, and only if it uses them.
#include <graphcomm/detail/aml_inline.h>

uint64_t nbytes_sent, nbytes_rcvd;
graphcomm_aml_view graphcomm_detail_aml;

int aml_init(int *argc, char ***argv) {
  const int status = MPI_Init(argc, argv);
  if (status == MPI_SUCCESS) graphcomm_aml_init(&graphcomm_detail_aml, &nbytes_sent, &nbytes_rcvd);
  return status;
}

void aml_finalize(void) {
  graphcomm_aml_barrier();
  MPI_Finalize();
}

void aml_barrier(void) { graphcomm_aml_barrier(); }

void aml_register_handler(void (*handler)(int from, void *data, int size), int id) {
  graphcomm_aml_register_handler(handler, id);
}

// The usual sizes are copied without a call.
void aml_send(void *data, int id, int size, int to) {
  if (size == 8)
    graphcomm_detail_aml_send(data, id, 8, to);
  else if (size == 12)
    graphcomm_detail_aml_send(data, id, 12, to);
  else if (size == 16)
    graphcomm_detail_aml_send(data, id, 16, to);
  else if (size == 4)
    graphcomm_detail_aml_send(data, id, 4, to);
  else
    graphcomm_detail_aml_send(data, id, size, to);
}

int aml_my_pe(void) { return graphcomm_aml_my_pe(); }

int aml_n_pes(void) { return graphcomm_aml_n_pes(); }
