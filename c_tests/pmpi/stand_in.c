// A serial stand-in for MPI, with handles of its own.
void mpi_allreduce_(const int *from, int *to, const int *count, const int *type, const int *op,
                    const int *comm, int *error) {
  *to = *from * *count;
  *error = *type + *op + *comm;
}
