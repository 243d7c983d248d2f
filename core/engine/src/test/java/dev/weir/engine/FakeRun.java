package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Retry;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.errors.RecentErrorBuffer;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.plan.Tuning;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.run.Supervisor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives a part of the engine the context of a run, or runs a whole plan on the test's thread. */
public final class FakeRun implements Supervisor {
  public final FakeScheduler scheduler = new FakeScheduler();
  public final MetricRegistry registry = new MetricRegistry();
  public final FakeSink sink = new FakeSink();
  public final FakeSink errors = new FakeSink();
  public CheckpointSettings checkpoint = CheckpointSettings.DEFAULT;
  public RecoverySettings recovery = RecoverySettings.DEFAULT;
  public Map<String, Batching> batching = Map.of();
  public @Nullable UnaryOperator<Type.Struct> rowTyping;

  /** The status with which a part has ended the run of {@link #context()}, if one has. */
  public @Nullable Status ended;

  /** The retry that a part has last reported. */
  public @Nullable Retry retry;

  public RunContext context() {
    Plan<Row, Row> plan = plan(Mode.RUN, new FakeSource(), (rows, _) -> rows);
    return new RunContext(
        plan, scheduler, new PipelineMetrics(registry, "test"), new RecentErrorBuffer(), this);
  }

  /** Runs a finite source through a chain into {@link #sink}, to its end. */
  public ExitReport run(Mode mode, Source source, ChainFactory<Row, Row> chain) {
    Engine engine = Engine.start(plan(mode, source, chain), scheduler, registry, (_, _) -> {});
    for (int steps = 0; steps < 10_000 && !engine.report().isDone(); steps++) {
      scheduler.step();
    }
    return requireNonNull(engine.report().getNow(null), "the run has not ended");
  }

  public static String textOf(Row row) {
    return String.valueOf(row.get("text"));
  }

  private Plan<Row, Row> plan(Mode mode, Source source, ChainFactory<Row, Row> chain) {
    return new Plan<>(
        "test",
        mode,
        Path.of("unused"),
        source,
        new Plan.Input<>(new Decoding<>(new TextFormat(), Row.class), null),
        chain,
        rowTyping,
        List.of(new SinkRoute<>("sink", null, sink, Row.class, null)),
        new ErrorHandling(errors, false, null, ErrorContent.BOTH, ErrorLimit.DEFAULT, null, false),
        new Tuning(1, 64 << 20, checkpoint, RetrySettings.DEFAULT, recovery, batching));
  }

  @Override
  public void end(Status status, WeirException failure) {
    ended = status;
  }

  @Override
  public boolean hasGivenUp() {
    return false;
  }

  @Override
  public void reportRetry(Object part, @Nullable Retry next) {
    retry = next;
  }
}
