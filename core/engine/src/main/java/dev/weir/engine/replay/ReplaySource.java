package dev.weir.engine.replay;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.Source;
import dev.weir.engine.plan.Mode;

/**
 * The source of a {@link Mode#REPLAY} or a {@link Mode#DRY_REPLAY}, whose payloads are {@code
 * Replayed}. Each polled batch is sealed by itself, so that the same payloads make the same blocks.
 */
public interface ReplaySource extends Source {
  /** What the run writes to in place of a sink's own connection. Called on an I/O thread. */
  SinkConnection<Block> writingTo(String sink, SinkConnection<Block> connection);
}
