package dev.weir.api.sink.encoded;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.source.Meta;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The builder of a sink that passes on what the source's messages carry beside their values: keys,
 * headers and tombstones.
 */
public interface ForwardingBuilder<B extends Block> extends BlockBuilder<B> {
  /** Whether {@link #addTombstone()} may be called. The answer never varies. */
  boolean takesTombstones();

  /** Adds a whole row that stands for a message without a value. */
  void addTombstone();

  /**
   * Called in place of {@link #seal()}.
   *
   * @param origins gives the message that a row was made from, or null where a stage holds records
   *     back. The block may keep the messages and read them on any thread, but may not keep the
   *     function.
   */
  B seal(IntFunction<@Nullable Meta> origins);
}
