package dev.weir;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorContent;
import dev.weir.api.error.ErrorLimit;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import dev.weir.json.Json;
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
 * Describes a pipeline, which is then run as a {@link Job}.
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
 * <p>It is a builder, for one thread.
 *
 * @param <T> the records that come out of the chain so far
 */
public final class Pipeline<T> extends Job {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  private final Flow<?, T> flow;
  private final List<Route<? extends T>> routes = new ArrayList<>();

  private Pipeline(Flow<?, T> flow, RunOptions options) {
    super(options);
    this.flow = flow;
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
          new Flow<T, T>(source, input, (records, _) -> records, typing), new RunOptions(name));
    }
  }

  /**
   * Adds stages. The factory runs once for each worker, so the state that it makes needs no lock.
   */
  public <R> Pipeline<R> chain(ChainFactory<T, R> factory) {
    return then(factory, null);
  }

  /**
   * Adds stages from rows to rows, and says what they make of an input's struct. A schema that they
   * or the sinks cannot take then stops the pipeline, instead of making an error of each record.
   *
   * @param typing throws a {@link WeirException} for an input that the stages cannot take
   */
  public Pipeline<Row> chain(ChainFactory<T, Row> factory, UnaryOperator<Type.Struct> typing) {
    UnaryOperator<Type.Struct> earlier = flow.typing();
    return then(factory, earlier == null ? null : struct -> typing.apply(earlier.apply(struct)));
  }

  private <R> Pipeline<R> then(
      ChainFactory<T, R> factory, @Nullable UnaryOperator<Type.Struct> typing) {
    Settings.require(routes.isEmpty(), "chain", "stages come before sinks");
    return new Pipeline<>(flow.then(factory, typing), options);
  }

  /**
   * Sends every record to a sink. One that does not fit, or that the sink rejects, follows the
   * default policy, or else goes to error handling.
   */
  public Pipeline<T> to(Sink sink, Class<T> type) {
    return add(new Route<>("sink", null, sink, type, null));
  }

  public Pipeline<T> to(Sink sink, Class<T> type, ErrorPolicy onError) {
    return add(new Route<>("sink", null, sink, type, onError));
  }

  /** Sends every record to one of several sinks. A null {@code onError} is the default policy. */
  public Pipeline<T> to(String name, Sink sink, Class<T> type, @Nullable ErrorPolicy onError) {
    return add(new Route<>(name, null, sink, type, onError));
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
    return add(new Route<>(name, when, sink, type, null));
  }

  public <R extends T> Pipeline<T> route(
      String name, Predicate<? super R> when, Sink sink, Class<R> type, ErrorPolicy onError) {
    return add(new Route<>(name, when, sink, type, onError));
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

  /**
   * Says how many pipelines run in this process. Unless {@link #memory} is set, their budgets then
   * take at most half of the heap together.
   */
  public Pipeline<T> oneOf(int pipelines) {
    Settings.require(pipelines > 0, "pipelines", "must be at least 1");
    options.pipelinesInProcess = pipelines;
    return this;
  }

  /**
   * Where state and error files live, in a folder for each pipeline; {@code weir-data} by default.
   */
  public Pipeline<T> dataDirectory(Path directory) {
    options.dataDirectory = directory;
    return this;
  }

  /**
   * Has {@code action} work on the pipeline's folder at the start of each run, once that is locked
   * and before anything is read. {@code FileSource::forgetCheckpoint} is such an action. Several
   * run in the order in which they were added.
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

  /**
   * Lets a failure that ends a run be given its place in the pipeline's definition, before it is
   * shown or kept in the history.
   */
  public Pipeline<T> locateFailure(Consumer<WeirException> locator) {
    options.locateFailure = locator;
    return this;
  }

  /**
   * Says that the stages are those of a pipeline file. The command may then replay this pipeline's
   * error records, and this pipeline refuses to replay those that a Java chain has made.
   */
  public Pipeline<T> definedByFile() {
    options.definedByFile = true;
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
    return this;
  }

  /**
   * Has an error record that the destination rejects stop the run, in place of going to the default
   * files. For a data directory that does not last.
   */
  public Pipeline<T> withoutErrorFallback() {
    options.hasErrorFallback = false;
    return this;
  }

  /** Counts error records, but stores none. */
  public Pipeline<T> discardErrors() {
    return errorsTo(new Discard());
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

  @Override
  Plan<?, ?> plan(Mode mode) {
    return flow.plan(mode, routes, options);
  }

  private Pipeline<T> add(Route<? extends T> route) {
    routes.add(route);
    return this;
  }
}
