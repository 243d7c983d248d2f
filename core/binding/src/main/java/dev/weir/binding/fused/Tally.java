package dev.weir.binding.fused;

import dev.weir.api.format.Tape;
import java.util.Arrays;

/**
 * What the fused code has done with the current payload. The engine counts it only once the whole
 * payload has succeeded. Steps are given by their index in the chain.
 */
public final class Tally {
  private static final int INTS_PER_PARENT = 3;

  private final int[] filtered;
  private final int[] emitted;
  private int records;

  /** The current record's number in its payload, as on the general path. */
  private int child;

  private int[] childOfRow = new int[64];
  private int rows;
  private int maxRows;
  private long maxBytes;

  private int[] parents = {};
  private int parentInts;
  private long fanOuts;
  private boolean followsSibling;

  /** Takes a record that a fan-out has split, and the number of its first child. */
  public interface ParentVisitor {
    void visit(int step, int firstChild, int parent);
  }

  public Tally(int steps) {
    filtered = new int[steps];
    emitted = new int[steps];
  }

  /** Starts a payload, which falls back if it gives more rows or takes the builder past a size. */
  public void begin(int rowLimit, long byteLimit) {
    for (int i = 0; i < filtered.length; i++) {
      filtered[i] = 0;
      emitted[i] = 0;
    }
    records = 0;
    rows = 0;
    parentInts = 0;
    maxRows = rowLimit;
    maxBytes = byteLimit;
  }

  public void beginRecord() {
    child = records++;
  }

  // For generated code

  public void countFiltered(int step) {
    filtered[step]++;
  }

  public void beginFanOut(int step) {
    fanOuts++;
    followsSibling = false;
    if (child != 0 || emitted[step] != 0) {
      if (parentInts == parents.length) {
        parents = Arrays.copyOf(parents, 2 * parentInts + INTS_PER_PARENT);
      }
      parents[parentInts++] = step;
      parents[parentInts++] = emitted[step] + 1;
      parents[parentInts++] = child;
    }
  }

  /** A number that is the same for all children of one parent, and for no others. */
  public long fanOuts() {
    return fanOuts;
  }

  public void countEmitted(int step) {
    child = ++emitted[step];
  }

  public void addRow(long builderBytes) {
    if (rows == maxRows || (builderBytes > maxBytes && rows > 0)) {
      throw Tape.fallback();
    }
    if (rows == childOfRow.length) {
      childOfRow = Arrays.copyOf(childOfRow, 2 * rows);
    }
    childOfRow[rows++] = child;
    followsSibling = true;
  }

  /** Whether the last row was made of another child of the same parent. */
  boolean followsSibling() {
    return followsSibling;
  }

  // For the engine

  public int records() {
    return records;
  }

  public int filtered(int step) {
    return filtered[step];
  }

  public int emitted(int step) {
    return emitted[step];
  }

  public int rows() {
    return rows;
  }

  public int childOf(int row) {
    return childOfRow[row];
  }

  /** Visits each parent but a fan-out's first, if that is also the payload's first record. */
  public void forEachParent(ParentVisitor visitor) {
    for (int i = 0; i < parentInts; i += INTS_PER_PARENT) {
      visitor.visit(parents[i], parents[i + 1], parents[i + 2]);
    }
  }
}
