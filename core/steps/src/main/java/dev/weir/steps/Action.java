package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Type;
import java.util.function.Supplier;

/** What one kind of step does. Thread-safe. */
interface Action {
  /** For what is known not to read {@code meta}. */
  Supplier<Meta> NO_META =
      () -> {
        throw new IllegalStateException("There is no current record here");
      };

  /**
   * The struct that it makes of {@code input}. What it cannot take goes into {@code findings}, and
   * is then given a type that causes no further ones.
   */
  Type.Struct check(Type.Struct input, Findings findings);

  /** Whether it neither keeps nor passes on the row that it is given, not even as a value. */
  default boolean makesNewRows() {
    return false;
  }

  /** {@code meta} gives that of the worker's current record. */
  Operation newOperation(Supplier<Meta> meta);
}
