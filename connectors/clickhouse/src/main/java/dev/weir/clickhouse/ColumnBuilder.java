package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Appends the values of one column, on one worker thread. */
interface ColumnBuilder {
  /** Each kind of column has a writer of its own class, so that generated code can inline it. */
  default Write writer() {
    return (Write) this;
  }

  /** Appends the blank value: what ClickHouse stores in a column without a {@code DEFAULT}. */
  void writeBlank();

  /**
   * Keeps the first {@code count} values, and drops the rest, even a half-written one. Between
   * seals, {@code count} never decreases.
   */
  void truncate(int count);

  /** What appends the last value a number of times, or null if the values may be large. */
  default @Nullable IntConsumer repeater() {
    return null;
  }

  /** Returns the values so far, and empties the builder. */
  ColumnData seal();

  /** A builder with a single buffer, whose blank value is a constant. */
  interface Scalar extends ColumnBuilder {
    ColumnBuffer values();

    /** The size of a blank value in bytes. */
    int width();

    default long blankBits() {
      return 0;
    }

    @Override
    default void writeBlank() {
      values().putWideInteger(blankBits(), width());
    }
  }
}
