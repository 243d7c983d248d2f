package dev.weir.engine.plan;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.format.Decoding;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine needs to run one pipeline.
 *
 * @param <I> the decoded records
 * @param <O> the records that the chain gives
 * @param rowTyping where the chain turns {@link Row}s into rows in a known way: gives the struct
 *     that it makes of an input's struct, or refuses that input
 */
public record Plan<I, O>(
    String name,
    Mode mode,
    Path stateDirectory,
    Source source,
    Input<I> input,
    ChainFactory<I, O> chain,
    @Nullable UnaryOperator<Type.Struct> rowTyping,
    List<Route<? extends O>> routes,
    ErrorHandling errors,
    Tuning tuning) {

  public static final String DECODE_STAGE = "decode";
  public static final String ROUTE_STAGE = "route";
  public static final String ERRORS_STAGE = "errors";

  public Plan {
    routes = List.copyOf(routes);
    Settings.require(!routes.isEmpty(), "sink", "a pipeline needs a sink");
    Set<String> names = new HashSet<>(Set.of(DECODE_STAGE, ROUTE_STAGE, ERRORS_STAGE));
    for (Route<?> route : routes) {
      Settings.require(names.add(route.name()), "sinks", "the name " + route.name() + " is taken");
    }
  }

  /**
   * How payloads become records.
   *
   * @param policy for payloads that cannot be decoded, or null for the default
   */
  public record Input<I>(Decoding<I> decoding, @Nullable ErrorPolicy policy) {}
}
