package dev.weir.api.source;

import dev.weir.api.ConnectorIdentity;
import dev.weir.api.sink.Sink;
import org.jspecify.annotations.Nullable;

/**
 * Where records come from. A source is an immutable description: nothing happens until {@link
 * #connect}. For a source of one lane, the toolkit's {@code SingleLaneSource} needs one method.
 */
public interface Source {
  /**
   * Checks that the source exists, and opens what the readers of one run share. Called on an I/O
   * thread, and may block. It is called again after a retryable failure, until it succeeds.
   */
  SourceConnection connect(SourceContext context);

  /**
   * Whether the source has an end. A pipeline file with a finite source gives up on an outage after
   * a while, and one with an endless source keeps retrying.
   */
  default boolean isFinite() {
    return false;
  }

  /** Whether the payloads are changes to tables, each with its {@link Meta#change()}. */
  default boolean isChangeStream() {
    return false;
  }

  /** Whether a run depends on what the previous run has stored in the state directory. */
  default boolean keepsState() {
    return false;
  }

  /**
   * If the server keeps the position, names it for messages, such as "the consumer group's
   * offsets". A run with a new sink warns that it resumes from there. See also {@link Rewindable}.
   */
  default @Nullable String resumesFrom() {
    return null;
  }

  /** Whether the source answers requests, and with what. */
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

  /** Whether this source would read what {@code sink} writes, judging by their settings alone. */
  default boolean reads(Sink sink) {
    return false;
  }
}
