package dev.weir.api.sink.encoded;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.source.Meta;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The builder of a sink that forwards the keys, headers and tombstones of the source's messages.
 * One worker calls it, and it never blocks.
 */
public interface ForwardingBuilder<B extends Block> extends BlockBuilder<B> {
  /** Whether {@link #addTombstone()} may be called. The answer never varies. */
  boolean takesTombstones();

  /** Adds a whole row that stands for a message without a value. */
  void addTombstone();

  /**
   * Called in place of {@link #seal()}.
   *
   * @param origins gives the message that a row was made from, or null if the chain has a stage
   *     that holds records back. The block may keep the messages and read them on any thread, but
   *     must not keep the function.
   */
  B seal(IntFunction<@Nullable Meta> origins);
}
