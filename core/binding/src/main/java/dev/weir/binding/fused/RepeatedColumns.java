package dev.weir.binding.fused;

import java.util.List;
import java.util.function.IntConsumer;

/**
 * The columns that hold a parent's values. They are written for the first of its children, and
 * repeated for the others in one go.
 */
public final class RepeatedColumns {
  /** The builder's size leaves out what is still to be repeated, so that must stay little. */
  private static final int MAX_PENDING_ROWS = 255;

  private final IntConsumer[] repeaters;
  private int pendingRows;

  RepeatedColumns(List<IntConsumer> repeaters) {
    this.repeaters = repeaters.toArray(IntConsumer[]::new);
  }

  /** Called before each row. Returns true if the caller must write these columns. */
  public boolean beginRow(Tally tally) {
    if (tally.followsSibling() && pendingRows < MAX_PENDING_ROWS) {
      pendingRows++;
      return false;
    }
    flush(tally);
    return true;
  }

  /** Completes the rows so far. */
  public void flush(Tally tally) {
    // Rows that are pending before a payload's first row are of one that was rolled back.
    if (pendingRows > 0 && tally.rows() > 0) {
      for (IntConsumer repeater : repeaters) {
        repeater.accept(pendingRows);
      }
    }
    pendingRows = 0;
  }
}
