package dev.weir.binding.fused;

import dev.weir.api.sink.Table;
import dev.weir.api.sink.TruncatableBuilder;

/** A worker's builder, which was made for all columns of this table. */
public record FusedSink(Table<?> table, TruncatableBuilder<?> builder) {}
