package mpi;

/** Stands in for Open MPI's class, as far as its native code sees it. */
public final class GraphComm {
  static {
    System.loadLibrary("mpi_java");
  }

  public native DistGraphNeighbors getDistGraphNeighbors(long comm) throws MPIException;
}
