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

// The caller has just written the fields, and a load that spans two of them would stall.
static inline __attribute__((always_inline)) void send_words(const char *data, int id, size_t size,
                                                             int to) {
  uint32_t words[4];
#pragma GCC unroll 4
  for (size_t i = 0; i < size / 4; i++) {
    uint32_t word;
    __builtin_memcpy(&word, data + 4 * i, 4);
    __asm__("" : "+r"(word));
    words[i] = word;
  }
  graphcomm_detail_aml_send(words, id, (int)size, to);
}

// The usual sizes are copied without a call.
void aml_send(void *data, int id, int size, int to) {
  if (data && size == 8)
    send_words(data, id, 8, to);
  else if (data && size == 12)
    send_words(data, id, 12, to);
  else if (data && size == 4)
    graphcomm_detail_aml_send(data, id, 4, to);
  else if (data && size == 16)
    graphcomm_detail_aml_send(data, id, 16, to);
  else
    graphcomm_detail_aml_send(data, id, size, to);
}

int aml_my_pe(void) { return graphcomm_aml_my_pe(); }

int aml_n_pes(void) { return graphcomm_aml_n_pes(); }
