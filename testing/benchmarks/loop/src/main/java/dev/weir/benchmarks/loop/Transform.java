package dev.weir.benchmarks.loop;

import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/** One workload's way from a message {@code M} to encoded rows {@code R}. */
public interface Transform<M extends SpecificRecord, R> extends RowBinaryEncoder<R> {
  Class<M> messageType();

  Class<R> rowType();

  /** Emits a message's rows. A row is valid only during the call that receives it. */
  void apply(M message, Consumer<R> out);
}
