package dev.weir.replay.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Payload;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.ChainOutline;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.plan.Tuning;
import dev.weir.engine.replay.ReplaySource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of the engine over stored records, in place of the pipeline's source. */
final class ReplayRun implements ReplaySource, SourceConnection {
  private static final Duration COMMIT_INTERVAL = Duration.ofMillis(1);

  /** A user is waiting for the replay, so recovery gives up early. */
  private static final long MAX_RETRIES = 3;

  private final Plan<?, ?> plan;
  private final Inputs inputs;
  private final Supplier<SourceReader> readers;
  private final @Nullable WriteTokens tokens;
  private final @Nullable OverwriteCheck overwrites;
  private final Set<String> keyedSinks = ConcurrentHashMap.newKeySet();
  private volatile @Nullable WorkerContext worker;

  /** What all runs of one replay share. The format learns the schema from {@code first}. */
  record Inputs(
      Plan<?, ?> plan,
      Function<Plan<?, ?>, ExitReport> runner,
      Set<String> topics,
      List<String> tables,
      @Nullable Payload first) {}

  /**
   * @param tokens null if nothing is to be written
   * @param overwrites not null if the run only looks up the keys in the sinks
   */
  ReplayRun(
      Inputs inputs,
      Supplier<SourceReader> readers,
      @Nullable WriteTokens tokens,
      @Nullable OverwriteCheck overwrites) {
    this.plan = inputs.plan;
    this.inputs = inputs;
    this.readers = readers;
    this.tokens = tokens;
    this.overwrites = overwrites;
  }

  ExitReport run() {
    return inputs.runner.apply(planOf(plan));
  }

  /**
   * The run's failure. It ignores {@link Errors#NOTHING_DELIVERED}, for which the engine also
   * counts the failures of siblings.
   */
  static @Nullable WeirException failureOf(ExitReport run) {
    WeirException failure = run.failure();
    boolean counts = failure != null && !failure.descriptor().equals(Errors.NOTHING_DELIVERED);
    return counts ? failure : null;
  }

  /** The stages of the chain, or null if the run ended before it built them. */
  @Nullable ChainOutline outline() {
    return worker instanceof ChainHost host ? host.outline() : null;
  }

  /** The sinks that replace rows by key. Only a dry run finds them. */
  List<String> keyedSinks() {
    return plan.routes().stream().map(SinkRoute::name).filter(keyedSinks::contains).toList();
  }

  private <I, O> Plan<I, O> planOf(Plan<I, O> original) {
    Decoding<I> decoding = original.input().decoding();
    ErrorHandling errors = original.errors();
    Tuning tuning = original.tuning();
    RecoverySettings recovery = tuning.recovery();
    return new Plan<>(
        original.name(),
        tokens == null ? Mode.DRY_REPLAY : Mode.REPLAY,
        ReplayContext.of(original).stateDirectory(),
        this,
        new Plan.Input<>(
            new Decoding<>(new ReplayFormat(decoding.format()), decoding.type()),
            original.input().policy()),
        (records, context) -> {
          worker = context;
          return original.chain().build(records, context);
        },
        original.rowTyping(),
        original.routes().stream().<SinkRoute<? extends O>>map(this::routeOf).toList(),
        // The replay has the originals already, so the engine need not copy them.
        new ErrorHandling(
            errors.destination(),
            errors.sharesOriginals(),
            errors.fallback(),
            ErrorContent.CURRENT,
            ErrorLimit.NONE,
            errors.defaultPolicy(),
            errors.definedByFile()),
        new Tuning(
            1,
            tuning.memoryBytes(),
            tuning.checkpoint().withInterval(COMMIT_INTERVAL),
            tuning.retry(),
            recovery.withMaxRetries(Math.min(recovery.maxRetries(), MAX_RETRIES)),
            tuning.batching()));
  }

  private <T> SinkRoute<T> routeOf(SinkRoute<T> route) {
    // The key lookup needs an error record to trace a row, which the policy skip would not make.
    ErrorPolicy policy = overwrites == null ? route.policy() : ErrorPolicy.TO_ERROR;
    if (plan.routes().size() == 1 || isChangeStream()) {
      return new SinkRoute<>(route.name(), route.when(), route.sink(), route.type(), policy);
    }
    Predicate<? super T> when = requireNonNullElse(route.when(), _ -> true);
    Predicate<T> lacking =
        record ->
            requireNonNull(worker).meta() instanceof TrackedPayload tracked
                ? tracked.goesTo(route.name(), () -> when.test(record))
                : when.test(record);
    return new SinkRoute<>(route.name(), lacking, route.sink(), route.type(), policy);
  }

  @Override
  public SinkConnection<Block> writingTo(String sink, SinkConnection<Block> connection) {
    if (tokens == null && connection.replacesByKey()) {
      keyedSinks.add(sink);
    }
    return new ReplayConnection(sink, connection, tokens, overwrites);
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return this;
  }

  @Override
  public boolean isFinite() {
    return true;
  }

  @Override
  public boolean isChangeStream() {
    return plan.source().isChangeStream();
  }

  @Override
  public String description() {
    return plan.source().description();
  }

  @Override
  public SourceReader openReader(int number, LaneListener listener) {
    return readers.get();
  }

  @Override
  public List<String> topics() {
    return List.copyOf(inputs.topics);
  }

  @Override
  public List<String> tables() {
    return inputs.tables;
  }

  @Override
  public Stream<Payload> firstPayloads() {
    return Stream.ofNullable(inputs.first);
  }
}
