package dev.weir.api.sink;

import dev.weir.api.error.WeirException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The outcome of a write that the server answered. */
public sealed interface WriteResult {
  /** All rows are written. */
  WriteResult WRITTEN = new RowsRejected(Map.of());

  /** All rows are written except these, which are given by index, each with a record error. */
  record RowsRejected(Map<Integer, WeirException> rows) implements WriteResult {}

  /** Nothing is written, because some row is bad. The engine splits the block to find it. */
  record SomeRowRejected(WeirException cause) implements WriteResult {}

  /**
   * Nothing is written, because these rows are bad. The engine sends the others again, as a new
   * block, which may turn out to have more.
   */
  record RowsAtFault(Map<Integer, WeirException> rows) implements WriteResult {
    public RowsAtFault {
      if (rows.isEmpty()) {
        throw new IllegalArgumentException("No row is at fault");
      }
    }

    /** The indexes of the other rows of a block of this size. */
    public int[] others(int rowCount) {
      return IntStream.range(0, rowCount).filter(row -> !rows.containsKey(row)).toArray();
    }
  }

  /**
   * Nothing is written, and no row is blamed: the block must go in parts, as when it is too large,
   * or when the sink suspects a row and wants to try it alone.
   *
   * @param parts two or more lists of row indexes, which together hold every row once
   */
  record Split(List<int[]> parts) implements WriteResult {
    /** Splits a block of two or more rows in the middle. */
    public static Split inHalves(int rows) {
      return new Split(
          List.of(
              IntStream.range(0, rows / 2).toArray(), IntStream.range(rows / 2, rows).toArray()));
    }
  }

  /**
   * Nothing is written, because the block may not fit the table any more. The engine describes the
   * table again and encodes the rows anew; if the table is the same, it stops with {@code cause}.
   */
  record TableChanged(WeirException cause) implements WriteResult {}
}
