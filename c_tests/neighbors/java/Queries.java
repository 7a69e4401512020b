import mpi.GraphComm;
import mpi.MPIException;

/** The Java adapter in a JVM on each of 3 ranks. bindings.c has the native methods below. */
public final class Queries {
  private static final GraphComm QUERY = new GraphComm();

  private static native int start();
  private static native void finish();
  private static native long world();
  private static native long none();
  private static native long ring();
  private static native long triangle();
  private static native long pair();
  private static native long duplicate(long comm);
  private static native int commError();
  private static native int topologyError();

  private static void expect(long comm, String want) throws MPIException {
    String got = QUERY.getDistGraphNeighbors(comm).toString();
    if (!got.equals(want)) throw new AssertionError(got + " is not " + want);
  }

  private static void refused(long comm, int code, String cause) {
    try {
      throw new AssertionError("not refused: " + QUERY.getDistGraphNeighbors(comm));
    } catch (MPIException error) {
      String text = error.getMessage();
      boolean isOurs = text.startsWith("graphcomm_") && text.contains(cause);
      if (error.errorCode != code || error.errorClass != code || !isOurs)
        throw new AssertionError("the wrong refusal", error);
    }
  }

  public static void main(String[] arguments) throws MPIException {
    int rank = start();
    String[] triangle = {
        "[[2], [7], [1, 2], [5, 6], true]",
        "[[0], [5], [], [], true]",
        "[[0], [6], [0], [7], true]",
    };
    expect(triangle(), triangle[rank]);
    long pair = pair();
    if (rank < 2) {
      String want = rank == 0 ? "[[1], [0], [1], [0], false]" : "[[0], [0], [0], [0], false]";
      expect(pair, want);
      expect(duplicate(pair), want);
    }
    refused(world(), topologyError(), "no topology");
    refused(ring(), topologyError(), "not a distributed graph");
    refused(none(), commError(), "null");
    refused(0, commError(), "null");
    finish();
  }
}
