package dev.weir.api.sink;

import dev.weir.api.ConnectorIdentity;
import java.util.Set;

/** Where records go. An immutable description: nothing happens until it connects. */
public interface Sink {
  /**
   * Makes what a run needs. Called on an I/O thread, and may block. It is called again after a
   * retryable failure, until it succeeds.
   */
  SinkConnection<?> connect(SinkContext context);

  /**
   * Whether its table may have a {@link Table#changeLayout()}. If not, a change stream's {@link
   * SinkContext#recordType()} is that of a log of changes.
   */
  default boolean appliesChanges() {
    return false;
  }

  default Batching batching() {
    return Batching.DEFAULT;
  }

  /**
   * Names what is written, such as {@code clickhouse:orders}. It goes into the hash of the
   * pipeline's definition, is shown in messages, and holds no secrets. The default is the
   * connector's key, followed by the paths among the components of its record.
   */
  default String description() {
    return ConnectorIdentity.description(this);
  }

  /**
   * Names of the place that is written. A sink that shares none with the last run's sinks is new to
   * its pipeline. So they change with the table, database or server, and not with a password, a
   * tuning setting or the working directory. They are stored only as digests. The default is the
   * description and, for a record, {@linkplain ConnectorIdentity#place its settings that may name a
   * place}.
   */
  default Set<String> destinations() {
    return Set.of(ConnectorIdentity.destination(this, description()));
  }
}
