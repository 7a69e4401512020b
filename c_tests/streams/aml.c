// Graph500's aml: through our header, or with OWN_PROTOTYPES as a program that is only relinked.
#include "check.h"

#ifdef OWN_PROTOTYPES
int aml_init(int *argc, char ***argv);
void aml_finalize(void);
void aml_barrier(void);
void aml_register_handler(void (*handler)(int, void *, int), int id);
void aml_send(void *data, int id, int size, int to);
int aml_my_pe(void);
int aml_n_pes(void);
#else
#include <graphcomm/aml/aml.h>
#endif

extern int64_t nbytes_sent, nbytes_rcvd;

enum { MESSAGES = 3000, LONGEST = 32763, PHASES = 3, ECHO = 7 };

static int phase;
static long *received, wrong, echoes;

typedef struct {
  int id, size;
  unsigned char first;
} message;

// Some stretches of messages are alike, and in others each differs from the last.
static message message_of(int from, int to, long index) {
  const int sizes[] = {0, 1, 4, 8, 12, 13, 16, 100};
  const long stretch = index / 500 % 2 ? index : index / 500;
  rng_t rng =
      rng_seeded((uint64_t)phase << 60 | (uint64_t)from << 40 | (uint64_t)to << 20 | stretch);
  const int id = rng_below(&rng, 2) ? 255 : 0;
  const int size = index % 1000 == 999 ? LONGEST : sizes[rng_below(&rng, 8)];
  return (message){id, size, (unsigned char)(index + from)};
}

static void receive(int id, int from, unsigned char *data, int size) {
  const message want = message_of(from, aml_my_pe(), received[from]++);
  wrong += id != want.id || size != want.size;
  for (int i = 0; i < size; i++) wrong += data[i] != (unsigned char)(want.first + i);
  aml_send(data, ECHO, size, from);
  memset(data, 0xEE, size);
}

// The phases give these to the two ids in turn.
static void receive_even(int from, void *data, int size) {
  receive(phase % 2 ? 255 : 0, from, data, size);
}
static void receive_odd(int from, void *data, int size) {
  receive(phase % 2 ? 0 : 255, from, data, size);
}

static void count_echo(int from, void *data, int size) {
  (void)from;
  wrong += size > 1 && (unsigned char)(((unsigned char *)data)[1] - *(unsigned char *)data) != 1;
  echoes++;
}

static void check_phase(int rank, int size) {
  static unsigned char data[LONGEST];
  long bytes_out = 0, bytes_in = 0;
  aml_register_handler(receive_even, phase % 2 ? 255 : 0);
  aml_register_handler(receive_odd, phase % 2 ? 0 : 255);
  nbytes_sent = nbytes_rcvd = echoes = 0;
  for (long index = 0; index < MESSAGES; index++)
    for (int to = 0; to < size; to++) {
      const message it = message_of(rank, to, index);
      for (int i = 0; i < it.size; i++) data[i] = (unsigned char)(it.first + i);
      aml_send(it.size ? data : NULL, it.id, it.size, to);
      bytes_out += to == rank ? 0 : it.size;
      bytes_in += to == rank ? 0 : message_of(to, rank, index).size;
    }
  // Registering is a barrier too.
  if (phase == 1)
    aml_register_handler(count_echo, ECHO);
  else
    aml_barrier();
  for (int from = 0; from < size; from++) CHECK_EQ(received[from], MESSAGES);
  memset(received, 0, size * sizeof *received);
  CHECK_EQ(echoes, (long)MESSAGES * size);
  CHECK_EQ(wrong, 0);
  const long least = bytes_out + bytes_in, most = least + 2L * 16 * MESSAGES * (size - 1);
  CHECK(least <= nbytes_sent && nbytes_sent <= most);
  CHECK(least <= nbytes_rcvd && nbytes_rcvd <= most);
}

int main(int argc, char **argv) {
  REQUIRE(aml_init(&argc, &argv) == MPI_SUCCESS);
  const int rank = check_rank(), size = check_size();
  CHECK_EQ(aml_my_pe(), rank);
  CHECK_EQ(aml_n_pes(), size);
  aml_register_handler(count_echo, ECHO);
  if (argc > 1 && rank == 0) aml_send(NULL, ECHO + 1, 0, size - 1);
  received = calloc(size, sizeof *received);
  for (phase = 0; phase < PHASES; phase++) check_phase(rank, size);
  free(received);
#ifndef OWN_PROTOTYPES
  long long sum = my_pe() + 1, least = sum, most = sum;
  aml_long_allsum(&sum);
  aml_long_allmin(&least);
  aml_long_allmax(&most);
  CHECK(sum == size * (size + 1) / 2 && least == 1 && most == num_pes());
#endif
  echoes = 0;
  aml_send(NULL, ECHO, 0, (rank + 1) % size);
  aml_finalize();
  CHECK_EQ(echoes, 1);
  return check_failures ? CHECK_FAILED : 0;
}
