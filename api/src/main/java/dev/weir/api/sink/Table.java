package dev.weir.api.sink;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sink takes at one moment, and how to encode for it. Immutable and thread-safe. Two tables
 * are {@code equals} if blocks encoded for them are the same.
 */
public interface Table<B extends Block> {
  /**
   * The columns. An optional one may be left out of a row, and an open struct takes any field. A
   * limit that types cannot state (an enum's names, a range of dates) is checked by the writer.
   */
  Type.Struct struct();

  /** Whether a record's field that has no column is dropped, rather than an error. */
  default boolean ignoresUnknownFields() {
    return false;
  }

  /**
   * A builder for one worker and shard. Never blocks.
   *
   * @param used the columns that records can fill, in the table's order, each optional only if a
   *     record can really lack it. For an open table, the type of the records themselves.
   */
  BlockBuilder<B> newBuilder(Type.Struct used);

  /**
   * How rows are placed, if there are several shards. With none, each batch goes to the next shard.
   */
  default @Nullable ShardKey shardKey() {
    return null;
  }

  /**
   * How the table applies a {@linkplain SinkContext#isChangeStream() change stream}. With none, it
   * gets a log of the changes.
   */
  default @Nullable ChangeLayout changeLayout() {
    return null;
  }

  /** Places rows on shards. Thread-safe. */
  interface ShardKey {
    List<String> columns();

    /** The index of the shard, from the plain values of {@link #columns()} in that order. */
    int shardOf(Row key);
  }
}
