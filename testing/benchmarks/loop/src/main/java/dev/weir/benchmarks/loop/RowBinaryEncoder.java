package dev.weir.benchmarks.loop;

import java.io.Serializable;

/** Encodes the rows {@code R} of one workload. */
public interface RowBinaryEncoder<R> extends Serializable {
  /** Writes a row's values in the order of the table's columns. */
  void encode(R row, RowBinary out);
}
