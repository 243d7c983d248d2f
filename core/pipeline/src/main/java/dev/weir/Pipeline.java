package dev.weir;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.json.Json;
import dev.weir.process.StateDirectory;
import dev.weir.process.StopSignals;
import dev.weir.replay.StoredErrors;
import dev.weir.replay.run.ReplayableErrors;
import dev.weir.toolkit.request.ReplySink;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes a pipeline, and runs it.
 *
 * {@snippet :
 * ExitReport report = Pipeline.named("orders")
 *     .from(source, Json.lines(Order.class))
 *     .chain((orders, context) -> orders.filter(order -> order.amountCents() > 0))
 *     .to(sink, Order.class)
 *     .run();
 * System.exit(report.exitCode());
 * }
 *
 * <p>It is a builder, and is not thread-safe. Each call of {@code run}, {@code start} or {@code
 * check} begins a new run with the settings that it has then.
 *
 * @param <T> the records that come out of the chain so far
 */
public final class Pipeline<T> {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  final RunOptions options;
  private final SourceAndChain<?, T> upstream;
  private final List<SinkRoute<? extends T>> routes = new ArrayList<>();

  private Pipeline(SourceAndChain<?, T> upstream, RunOptions options) {
    this.options = options;
    this.upstream = upstream;
  }

  /** {@code name} labels the metrics, and names the pipeline's folder in the data directory. */
  public static Named named(String name) {
    Settings.require(
        NAME.matcher(name).matches(),
        "pipeline.name",
        "must be up to 100 ASCII letters, digits, dots, dashes and underscores, from a letter or digit");
    return new Named(name);
  }

  /** A pipeline that has no source yet. */
  public static final class Named {
    private final String name;

    private Named(String name) {
      this.name = name;
    }

    /** Payloads that cannot be decoded follow the default policy, or else go to error handling. */
    public <T> Pipeline<T> from(Source source, Decoding<T> decoding) {
      return from(source, new Plan.Input<>(decoding, null));
    }

    public <T> Pipeline<T> from(Source source, Decoding<T> decoding, ErrorPolicy onError) {
      return from(source, new Plan.Input<>(decoding, onError));
    }

    private <T> Pipeline<T> from(Source source, Plan.Input<T> input) {
      UnaryOperator<Type.Struct> typing =
          input.decoding().type() == Row.class ? UnaryOperator.identity() : null;
      return new Pipeline<>(
          new SourceAndChain<T, T>(source, input, (records, _) -> records, typing),
          new RunOptions(name));
    }
  }

  /** Adds stages. The factory runs once for each worker, so its state needs no lock. */
  public <R> Pipeline<R> chain(ChainFactory<T, R> factory) {
    return then(factory, null);
  }

  /**
   * Adds stages from rows to rows, with a function that gives their output type for an input type.
   * A schema that the stages or the sinks cannot take then stops the pipeline, instead of making an
   * error of each record.
   *
   * @param typing throws a {@link WeirException} for an input that the stages cannot take
   */
  public Pipeline<Row> chain(ChainFactory<T, Row> factory, UnaryOperator<Type.Struct> typing) {
    UnaryOperator<Type.Struct> earlier = upstream.typing();
    return then(factory, earlier == null ? null : struct -> typing.apply(earlier.apply(struct)));
  }

  private <R> Pipeline<R> then(
      ChainFactory<T, R> factory, @Nullable UnaryOperator<Type.Struct> typing) {
    Settings.require(routes.isEmpty(), "chain", "stages come before sinks");
    return new Pipeline<>(upstream.then(factory, typing), options);
  }

  /**
   * Sends every record to a sink. One that does not fit, or that the sink rejects, follows the
   * default policy, or else goes to error handling.
   */
  public Pipeline<T> to(Sink sink, Class<T> type) {
    return add(new SinkRoute<>("sink", null, sink, type, null));
  }

  public Pipeline<T> to(Sink sink, Class<T> type, ErrorPolicy onError) {
    return add(new SinkRoute<>("sink", null, sink, type, onError));
  }

  /** Sends every record to one of several sinks. A null {@code onError} is the default policy. */
  public Pipeline<T> to(String name, Sink sink, Class<T> type, @Nullable ErrorPolicy onError) {
    return add(new SinkRoute<>(name, null, sink, type, onError));
  }

  /** Returns every record to the HTTP caller that sent it. For a route, see {@link ReplySink}. */
  public Pipeline<T> respond(Class<T> type) {
    return to(ReplySink.respond(Json.linesWriter()), type);
  }

  /**
   * Sends the records of {@code type} that match to a sink. A record goes to every route that it
   * matches; one that matches none is counted as unrouted.
   */
  public <R extends T> Pipeline<T> route(
      String name, Predicate<? super R> when, Sink sink, Class<R> type) {
    return add(new SinkRoute<>(name, when, sink, type, null));
  }

  public <R extends T> Pipeline<T> route(
      String name, Predicate<? super R> when, Sink sink, Class<R> type, ErrorPolicy onError) {
    return add(new SinkRoute<>(name, when, sink, type, onError));
  }

  /** Overrides the batching of the sink or error destination that was added last. */
  public Pipeline<T> batch(Batching batching) {
    if (options.lastSink == null) {
      throw Errors.CONFIGURATION_INVALID
          .because("must follow the sink that it is for")
          .with(ErrorField.SETTING, "batch");
    }
    options.batching.put(options.lastSink, batching);
    return this;
  }

  /** The number of workers; 1 by default. */
  public Pipeline<T> threads(int count) {
    options.threads = count;
    return this;
  }

  /** The budget for undelivered data: by default a quarter of the heap, up to 256 MiB a worker. */
  public Pipeline<T> memory(long bytes) {
    options.memoryBytes = bytes;
    return this;
  }

  /** The parent of each pipeline's state folder; {@code weir-data} by default. */
  public Pipeline<T> dataDirectory(Path directory) {
    options.dataDirectory = directory;
    return this;
  }

  /**
   * Runs {@code action} on the pipeline's state folder at the start of each run, after the folder
   * is locked and before anything is read. {@code FileSource::forgetCheckpoint} is such an action.
   * Several actions run in the order in which they were added.
   */
  public Pipeline<T> prepareState(Consumer<Path> action) {
    options.prepareState = options.prepareState.andThen(action);
    return this;
  }

  /**
   * What a run does if a sink is new, and a file or PostgreSQL source would resume from its
   * checkpoint. By default it stops.
   */
  public Pipeline<T> onNewSink(OnNewSink policy) {
    options.onNewSink = policy;
    return this;
  }

  /** Serves {@code /metrics}, {@code /healthz} and {@code /readyz}. Port 0 takes a free one. */
  public Pipeline<T> listen(String host, int port) {
    options.listen = new InetSocketAddress(host, port);
    return this;
  }

  /**
   * The error destination: any sink. By default {@link ErrorFiles}, which also take what another
   * destination rejects.
   */
  public Pipeline<T> errorsTo(Sink destination) {
    options.errorDestination = destination;
    options.lastSink = Plan.ERRORS_STAGE;
    return this;
  }

  /**
   * Stops the run if the error destination rejects a record, instead of writing it to the default
   * files. Use it if the data directory is ephemeral.
   */
  public Pipeline<T> withoutErrorFallback() {
    options.hasErrorFallback = false;
    return this;
  }

  /** Counts error records, but stores none. */
  public Pipeline<T> discardErrors() {
    return errorsTo(new RunOptions.DiscardingSink());
  }

  /** Returns failed records to the HTTP caller that sent them, and stores none. */
  public Pipeline<T> errorsToOrigin() {
    return errorsTo(ReplySink.origin());
  }

  public Pipeline<T> errorContent(ErrorContent content) {
    options.errorContent = content;
    return this;
  }

  public Pipeline<T> errorLimit(ErrorLimit limit) {
    options.errorLimit = limit;
    return this;
  }

  /** The policy of every stage and sink that has none of its own. */
  public Pipeline<T> defaultErrorPolicy(ErrorPolicy policy) {
    options.defaultPolicy = policy;
    return this;
  }

  public Pipeline<T> checkpoint(CheckpointSettings settings) {
    options.checkpoint = settings;
    return this;
  }

  public Pipeline<T> retry(RetrySettings settings) {
    options.retry = settings;
    return this;
  }

  public Pipeline<T> recovery(RecoverySettings settings) {
    options.recovery = settings;
    return this;
  }

  /**
   * Runs the pipeline as a process's main job, until it ends. SIGTERM and SIGINT drain it, so that
   * the exit code can be the report's. A failure is printed to standard error.
   */
  public ExitReport run() {
    ExitReport report = run(_ -> {});
    if (report.failure() != null) {
      System.err.println(report.failure().render(false));
    }
    return report;
  }

  /**
   * Like {@link #run()}, but prints nothing. It calls {@code watcher} on this thread once the run
   * has started. The watcher may block until the run ends, to show its progress.
   */
  public ExitReport run(Consumer<RunningPipeline> watcher) {
    try (StopSignals signals = StopSignals.catchSignals()) {
      RunningPipeline running = launch();
      signals.whenCaught(running::stop);
      watcher.accept(running);
      return running.await();
    } catch (WeirException e) {
      return ExitReport.neverStarted(options.name, e);
    }
  }

  /**
   * Starts the pipeline in the background, and handles no signals.
   *
   * @throws WeirException if a setting is wrong, the state is in use, or the port is taken. A later
   *     failure, including one to connect, is logged and is in the report.
   */
  public RunningPipeline start() {
    return launch().loggingFailure();
  }

  /**
   * Starts a preview: it reads from the start, commits nothing, joins no consumer group and does
   * not touch the data directory. It does write to its sinks and its error destination.
   */
  public RunningPipeline startPreview() {
    return new RunningPipeline(plan(Mode.PREVIEW));
  }

  /** Connects once and checks the schemas. Nothing is read, created or changed. */
  public ExitReport check() {
    return check(_ -> {});
  }

  ExitReport check(Consumer<String> onGeneralPath) {
    Plan<?, ?> plan = plan(Mode.CHECK);
    RunningPipeline running = new RunningPipeline(plan);
    ExitReport report = running.await();
    running.generalPathReason().ifPresent(onGeneralPath);
    try {
      if (report.failure() == null) {
        new KnownSinks(plan, options.onNewSink).check();
      }
      return report;
    } catch (WeirException e) {
      return ExitReport.neverStarted(options.name, e);
    }
  }

  /**
   * Opens the pipeline's stored error records, to list, purge or replay them. It connects to
   * nothing yet. Close it after use.
   *
   * @throws WeirException if the error destination is neither files nor Kafka
   */
  public StoredErrors storedErrors() {
    Plan<?, ?> plan = plan(Mode.RUN);
    return new ReplayableErrors(
        plan,
        options.errorDestinations(),
        folder -> StateDirectory.lock(folder)::close,
        replay -> new RunningPipeline(replay).await());
  }

  private RunningPipeline launch() {
    Plan<?, ?> plan = plan(Mode.RUN);
    KnownSinks sinks = new KnownSinks(plan, options.onNewSink);
    return new RunningPipeline(
        plan,
        options.listen,
        options.prepareState.andThen(_ -> sinks.admit()),
        options.locateFailure);
  }

  Plan<?, ?> plan(Mode mode) {
    return upstream.plan(mode, routes, options);
  }

  private Pipeline<T> add(SinkRoute<? extends T> route) {
    routes.add(route);
    options.lastSink = route.name();
    return this;
  }
}
