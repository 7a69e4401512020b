package mpi;

import java.util.Arrays;

/** Stands in for Open MPI's class, and shows what its constructor was given. */
public final class DistGraphNeighbors {
  private final String text;

  protected DistGraphNeighbors(int[] from, int[] fromWeights, int[] to, int[] toWeights,
                               boolean weighted) {
    text = Arrays.deepToString(new Object[] {from, fromWeights, to, toWeights, weighted});
  }

  @Override
  public String toString() {
    return text;
  }
}
