package dev.weir.engine.plan;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Decoding;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.request.ReplySink;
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
    List<SinkRoute<? extends O>> routes,
    ErrorHandling errors,
    Tuning tuning) {

  public static final String DECODE_STAGE = "decode";
  public static final String ROUTE_STAGE = "route";
  public static final String ERRORS_STAGE = "errors";
  public static final String FALLBACK_STAGE = "errors/local";

  public Plan {
    routes = List.copyOf(routes);
    Settings.require(!routes.isEmpty(), "sink", "a pipeline needs a sink");
    Set<String> names =
        new HashSet<>(Set.of(DECODE_STAGE, ROUTE_STAGE, ERRORS_STAGE, FALLBACK_STAGE));
    for (SinkRoute<?> route : routes) {
      Settings.require(names.add(route.name()), "sinks", "the name " + route.name() + " is taken");
      checkSink(source, route.sink());
    }
    refuseLoop(source, errors.destination());
    refuseLoop(source, errors.fallback());
    checkErrors(source, errors.destination(), errors.limit());
    errors = source.replies() == Replies.NONE ? errors : errors.forRequests();
  }

  /** Refuses a reply that nobody would receive. */
  public static void checkSink(Source source, Sink sink) {
    if (sink instanceof ReplySink reply) {
      Settings.require(!reply.isOrigin(), "sink", "origin is a destination for errors alone");
      Settings.require(
          source.replies() == Replies.RECORDS, "sink", "respond needs the http source");
    }
  }

  /** Refuses error handling that does not go with the source. */
  public static void checkErrors(Source source, @Nullable Sink destination, ErrorLimit limit) {
    if (destination instanceof ReplySink reply) {
      Settings.require(reply.isOrigin(), "errors.to", "errors are returned by origin, not respond");
      Settings.require(
          source.replies() == Replies.RECORDS, "errors.to", "origin needs the http source");
    }
    Settings.require(
        source.replies() == Replies.NONE
            || limit.equals(ErrorLimit.DEFAULT)
            || limit.equals(ErrorLimit.NONE),
        "errors.limit",
        "would let a caller stop the service, so a source of requests has none");
  }

  private static void refuseLoop(Source source, @Nullable Sink errorSink) {
    if (errorSink != null && source.reads(errorSink)) {
      throw Errors.CONFIGURATION_INVALID
          .because("the source would read the error records in " + errorSink.description())
          .with(ErrorField.SETTING, "errors.to")
          .with(ErrorField.REMEDY, "Keep them in another place, or narrow what the source reads.");
    }
  }

  /**
   * How payloads become records.
   *
   * @param policy for payloads that cannot be decoded, or null for the default
   */
  public record Input<I>(Decoding<I> decoding, @Nullable ErrorPolicy policy) {}
}
