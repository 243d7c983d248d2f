package dev.weir.api.sink;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sink's schema at one moment, and how to encode rows for it. Immutable and thread-safe. Two
 * tables must be {@code equals} if they encode blocks in the same way.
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
   * Creates a builder for one worker and shard. Called by that worker; never blocks.
   *
   * @param used the columns that records can fill, in the table's order. Each is optional only if a
   *     record can really lack it. For an open table, this is the type of the records themselves.
   */
  BlockBuilder<B> newBuilder(Type.Struct used);

  /** How rows are assigned to shards. If null, batches go to the shards in turn. */
  default @Nullable ShardKey shardKey() {
    return null;
  }

  /** How the table applies a change stream. If null, it gets a log of the changes. */
  default @Nullable ChangeLayout changeLayout() {
    return null;
  }

  /** Assigns rows to shards. Workers call it at the same time, and it never blocks. */
  interface ShardKey {
    List<String> columns();

    /** The index of the shard, from the plain values of {@link #columns()} in that order. */
    int shardOf(Row key);
  }
}
