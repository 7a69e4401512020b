package mpi;

/** Stands in for Open MPI's class. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  public final int errorCode;
  public final int errorClass;

  protected MPIException(int errorCode, int errorClass, String message) {
    super(message);
    this.errorCode = errorCode;
    this.errorClass = errorClass;
  }
}
