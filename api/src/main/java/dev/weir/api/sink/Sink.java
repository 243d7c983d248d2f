package dev.weir.api.sink;

import dev.weir.api.ConnectorIdentity;
import dev.weir.api.sink.encoded.ByteSink;
import java.util.Set;

/**
 * Where records go. A sink is an immutable description: nothing happens until {@link #connect}, and
 * its other methods never block. Most sinks implement {@link RowSink} or {@link ByteSink}, which
 * need one method.
 */
public interface Sink {
  /**
   * Opens the connection for one run. Called on an I/O thread, and may block. It is called again
   * after a retryable failure, until it succeeds.
   */
  SinkConnection<?> connect(SinkContext context);

  /**
   * Whether the sink can apply updates and deletes, through a {@link Table#changeLayout()}. If not,
   * a change stream arrives as a log of changes, which {@link SinkContext#recordType()} describes.
   */
  default boolean appliesChanges() {
    return false;
  }

  /** When the engine closes a batch and writes it. */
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
   * Identifies the place that is written. If no sink of the previous run shares one of these names,
   * the sink is new to its pipeline. So the names must change with the table, database or server,
   * and not with a password, a tuning setting or the working directory. They are stored only as
   * digests. See {@link ConnectorIdentity#place} for the default.
   */
  default Set<String> destinations() {
    return Set.of(ConnectorIdentity.place(this, description()));
  }
}
