package dev.weir.steps;

import dev.weir.api.chain.Chain;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.type.Row;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one worker runs for a step: one of the chain's operators, and its function. */
sealed interface Operation {
  record Keep(Predicate<Row> condition) implements Operation {}

  record Change(Chain.Transform<Row, Row> transform) implements Operation {}

  record Expand(Chain.Transform<Row, List<Row>> transform) implements Operation {}

  record KeepFirst(Function<Row, @Nullable Object> key, int maxKeys) implements Operation {}

  default Chain<Row> addTo(Chain<Row> chain, ErrorPolicy policy) {
    return switch (this) {
      case Keep(var condition) -> chain.tryFilter(condition, policy);
      case Change(var transform) -> chain.tryMap(transform, policy);
      case Expand(var transform) -> chain.tryFlatMap(transform, policy);
      case KeepFirst(var key, int maxKeys) -> chain.dedupe(key, maxKeys, policy);
    };
  }
}
