// Counts the triangles of a graph in which each vertex is joined to the next three, round a ring.
#include <graphcomm/graphcomm.h>
#include <stdio.h>

enum { VERTICES = 100000, DEGREE = 3 };

typedef struct {
  int from, to;
} edge;

// In a real program only the owner of a vertex would know its neighbours.
static int neighbor(int vertex, int i) { return (vertex + 1 + i) % VERTICES; }

// Each edge that was asked for, and exists, closes a triangle.
static void look_up(void *triangles, int source, int64_t n, const void *records) {
  (void)source;
  const edge *asked = records;
  for (int64_t k = 0; k < n; k++)
    for (int i = 0; i < DEGREE; i++)
      *(int64_t *)triangles += neighbor(asked[k].from, i) == asked[k].to;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  int64_t mine = 0, total;
  graphcomm_stream *stream;
  if (graphcomm_stream_create(MPI_COMM_WORLD, sizeof(edge), look_up, &mine, &stream))
    graphcomm_abort(graphcomm_last_error());
  // For each two neighbours of a vertex, ask the first one's owner whether they are joined.
  for (int vertex = rank; vertex < VERTICES; vertex += size)
    for (int i = 0; i < DEGREE; i++)
      for (int j = i + 1; j < DEGREE; j++) {
        const edge wanted = {neighbor(vertex, i), neighbor(vertex, j)};
        graphcomm_stream_send(stream, wanted.from % size, &wanted, sizeof wanted);
      }
  graphcomm_stream_drain(stream, &mine, &total);

  if (rank == 0) printf("%lld triangles\n", (long long)total);
  graphcomm_stream_free(&stream);
  return MPI_Finalize();
}
