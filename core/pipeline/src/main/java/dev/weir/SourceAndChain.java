package dev.weir;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.source.Source;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A pipeline up to its sinks. For {@code typing}, see {@link Plan#rowTyping()}. */
record SourceAndChain<I, O>(
    Source source,
    Plan.Input<I> input,
    ChainFactory<I, O> chain,
    @Nullable UnaryOperator<Type.Struct> typing) {
  <R> SourceAndChain<I, R> then(
      ChainFactory<O, R> more, @Nullable UnaryOperator<Type.Struct> wholeTyping) {
    return new SourceAndChain<>(
        source,
        input,
        (records, context) -> more.build(chain.build(records, context), context),
        wholeTyping);
  }

  Plan<I, O> plan(Mode mode, List<SinkRoute<? extends O>> routes, RunOptions options) {
    return new Plan<>(
        options.name,
        mode,
        options.dataDirectory.resolve(options.name),
        source,
        input,
        chain,
        typing,
        routes,
        options.errors(mode),
        options.tuning(mode));
  }
}
