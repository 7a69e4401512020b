// A library with MPI's standard ABI that also exports a family's symbol, as Open MPI 6's does, and
// a program that calls it.
enum { COMM_WORLD = 0x101 };

int MPI_Barrier(long comm);

#ifdef IS_LIBRARY
char ompi_mpi_comm_world, MPIR_Dup_fn;

int PMPI_Get_version(int *version, int *subversion) {
  *version = 5, *subversion = 0;
  return 0;
}

int PMPI_Abi_get_version(int *major, int *minor) {
  *major = 1, *minor = 0;
  return 0;
}

int MPI_Barrier(long comm) { return comm == COMM_WORLD ? 42 : 0; }
#else
int main(void) { return MPI_Barrier(COMM_WORLD) != 42; }
#endif
