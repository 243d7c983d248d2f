package dev.weir.clickhouse;

import dev.weir.api.sink.Write;

/**
 * Appends the values of one column, on one worker thread. Each builder is its own {@link Write}, of
 * a final class, so that generated code can inline it.
 */
interface ColumnBuilder {
  default Write writer() {
    return (Write) this;
  }

  /** Appends what ClickHouse stores in a column of this type that has no {@code DEFAULT}. */
  void writeBlank();

  /**
   * Drops all but the first values, including any half-written one. Between seals, {@code count}
   * never falls.
   */
  void truncate(int count);

  /** Hands over the values so far, and starts empty again. */
  ColumnData seal();

  /** A builder with a single buffer, whose blank value is a constant. */
  interface Scalar extends ColumnBuilder {
    Buffer values();

    /** The bytes of a blank value. */
    int width();

    default long blankBits() {
      return 0;
    }

    @Override
    default void writeBlank() {
      values().putWideInteger(blankBits(), width());
    }
  }

  /** A builder whose values all take {@link #width()} bytes. */
  interface FixedWidth extends Scalar {
    /** The plain value that was written at this offset. Any thread may call it. */
    Object read(Chunk data, int offset);

    @Override
    default void truncate(int count) {
      values().truncate(count * width());
    }

    @Override
    default ColumnData seal() {
      return new FixedWidthData(values().seal(), width(), this::read);
    }
  }
}
