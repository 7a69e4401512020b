// The names of Graph500's aml. They are linked into the program, and only if it uses them.
#include <graphcomm/detail/aml_inline.h>

uint64_t nbytes_sent, nbytes_rcvd;
graphcomm_aml_view graphcomm_detail_aml;
static int my_rank = -1;

int aml_init(int *argc, char ***argv) {
  const int status = MPI_Init(argc, argv);
  if (status != MPI_SUCCESS) return status;
  graphcomm_aml_init(&graphcomm_detail_aml, &nbytes_sent, &nbytes_rcvd);
  my_rank = graphcomm_aml_my_pe();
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
static inline __attribute__((always_inline)) void send_pair(const char *data, int id, int to) {
  uint32_t first, second;
  __builtin_memcpy(&first, data, 4);
  __builtin_memcpy(&second, data + 4, 4);
  __asm__("" : "+r"(first), "+r"(second));
  typedef uint32_t pair __attribute__((vector_size(8)));
  const uint64_t both = (uint64_t)(pair){first, second};
  graphcomm_detail_aml_send(&both, id, 8, to);
}

// The usual sizes are copied without a call.
void aml_send(void *data, int id, int size, int to) {
  if (data && size == 8)
    send_pair(data, id, to);
  else if (data && size == 12)
    graphcomm_detail_aml_send(data, id, 12, to);
  else if (data && size == 4)
    graphcomm_detail_aml_send(data, id, 4, to);
  else if (data && size == 16)
    graphcomm_detail_aml_send(data, id, 16, to);
  else
    graphcomm_detail_aml_send(data, id, size, to);
}

// Graph500 asks for each edge. Before aml_init, the library reports the mistake.
int aml_my_pe(void) { return my_rank >= 0 ? my_rank : graphcomm_aml_my_pe(); }

int aml_n_pes(void) { return graphcomm_aml_n_pes(); }
