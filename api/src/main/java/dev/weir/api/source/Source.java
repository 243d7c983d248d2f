package dev.weir.api.source;

import dev.weir.api.ConnectorIdentity;
import dev.weir.api.sink.Sink;
import org.jspecify.annotations.Nullable;

/** Where records come from. An immutable description: nothing happens until it connects. */
public interface Source {
  /**
   * Checks that the source is there, and makes what the run's readers share. Called on an I/O
   * thread, and may block. It is called again after a retryable failure, until it succeeds.
   */
  SourceConnection connect(SourceContext context);

  /** Whether the source has an end, at which the pipeline finishes. */
  boolean isFinite();

  /**
   * Whether the payloads are changes to the rows of {@link SourceConnection#tables()}, each with
   * its {@link Meta#change()}.
   */
  default boolean isChangeStream() {
    return false;
  }

  /** Whether a run relies on what the last one has left in its state directory. */
  default boolean keepsState() {
    return false;
  }

  /**
   * Where a run resumes if the server keeps that, such as "the consumer group's offsets". A run
   * with a new sink says so. See also {@link Rewindable}.
   */
  default @Nullable String resumesFrom() {
    return null;
  }

  default Replies replies() {
    return Replies.NONE;
  }

  /**
   * Names what is read, such as {@code kafka:orders}. It goes into the hash of the pipeline's
   * definition, is shown in messages, and holds no secrets. The default is the connector's key,
   * followed by the paths among the components of its record.
   */
  default String description() {
    return ConnectorIdentity.description(this);
  }

  /** Whether it would read what {@code sink} writes, as far as their settings tell. */
  default boolean reads(Sink sink) {
    return false;
  }
}
