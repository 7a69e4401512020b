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
static inline __attribute__((always_inline)) void send_words(const char *data, int id, int size,
                                                             int to) {
  uint32_t first, second;
  __builtin_memcpy(&first, data, 4);
  __builtin_memcpy(&second, data + 4, 4);
  __asm__("" : "+r"(first), "+r"(second));
  typedef uint32_t pair __attribute__((vector_size(8)));
  struct {
    uint64_t both;
    uint32_t third;
  } words = {(uint64_t)(pair){first, second}, 0};
  if (size == 12) __builtin_memcpy(&words.third, data + 8, 4);
  graphcomm_detail_aml_send(&words, id, size, to);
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
