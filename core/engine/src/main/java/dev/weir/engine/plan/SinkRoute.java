package dev.weir.engine.plan;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.sink.Sink;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sink, and the records that go to it.
 *
 * @param when chooses among the records of {@code type}; null for a sink that takes every record
 * @param policy for records that do not fit or are rejected, or null for the default
 */
public record SinkRoute<T>(
    String name,
    @Nullable Predicate<? super T> when,
    Sink sink,
    Class<T> type,
    @Nullable ErrorPolicy policy) {}
