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
  Chain<Row> addTo(Chain<Row> chain, ErrorPolicy policy);

  record Keep(Predicate<Row> condition) implements Operation {
    @Override
    public Chain<Row> addTo(Chain<Row> chain, ErrorPolicy policy) {
      return chain.tryFilter(condition, policy);
    }
  }

  record Change(Chain.Transform<Row, Row> transform) implements Operation {
    @Override
    public Chain<Row> addTo(Chain<Row> chain, ErrorPolicy policy) {
      return chain.tryMap(transform, policy);
    }
  }

  record Expand(Chain.Transform<Row, List<Row>> transform) implements Operation {
    @Override
    public Chain<Row> addTo(Chain<Row> chain, ErrorPolicy policy) {
      return chain.tryFlatMap(transform, policy);
    }
  }

  record KeepFirst(Function<Row, @Nullable Object> key, int maxKeys) implements Operation {
    @Override
    public Chain<Row> addTo(Chain<Row> chain, ErrorPolicy policy) {
      return chain.dedupe(key, maxKeys, policy);
    }
  }
}
