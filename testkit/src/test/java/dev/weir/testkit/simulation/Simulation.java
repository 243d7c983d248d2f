package dev.weir.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.Engine;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.CheckpointSettings;
import dev.weir.engine.plan.ErrorContent;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.ErrorLimit;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.RecoverySettings;
import dev.weir.engine.plan.RetrySettings;
import dev.weir.engine.plan.Route;
import dev.weir.engine.plan.Tuning;
import dev.weir.engine.report.ExitReport;
import dev.weir.engine.report.Status;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import dev.weir.testkit.simulation.Faults.Kind;
import dev.weir.testkit.simulation.Workload.Child;
import dev.weir.testkit.simulation.Workload.Parent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * One seed: a random pipeline on the real engine, run again and again until its source is
 * committed.
 */
final class Simulation {
  private static final int MAX_RUNS = 100;
  private static final long MAX_RUN_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final int MIN_PAYLOAD_BYTES = 64;

  private final RandomGenerator random;
  private final Workload workload;
  private final Faults faults;
  private final MemorySource source;
  private final ScriptedSink sink = new ScriptedSink();
  private final ScriptedSink errors = new ScriptedSink();
  private final List<Field> columns =
      new ArrayList<>(
          List.of(
              Field.of("id", Type.TEXT),
              Field.of("fate", Type.TEXT),
              Field.of("amount", Type.INT8)));
  private final Auditor auditor;
  private final int shards;
  private final int pollSize;
  private final boolean writesInOrder;
  private final SimulatedChain chain;
  private final Plan<Parent, Child> plan;

  /** Whether anything has been read again before it was known to be delivered. */
  private boolean mayDuplicate;

  Simulation(long seed) {
    random = new SplittableRandom(seed);
    workload = Workload.random(random);
    faults = new Faults(random);
    auditor = new Auditor(workload, sink, errors);
    pollSize = random.nextInt(1, 12);
    source =
        new MemorySource(workload.lanes().size())
            .batchSize(pollSize)
            .onCommit(auditor::committed)
            .end();
    for (int lane = 0; lane < workload.lanes().size(); lane++) {
      source.add(lane, workload.lanes().get(lane));
    }
    shards = random.nextInt(1, 4);
    writesInOrder = random.nextBoolean();
    sink.columns(columns.toArray(Field[]::new))
        .shards(shards, random.nextInt(1, 4), random.nextBoolean() ? "id" : null)
        .writesInFlight(writesInOrder ? 1 : 3)
        .batching(randomBatching())
        .always(faults.around(honestSink(), Kind.SINK_OUTAGE));
    errors
        .batching(randomBatching())
        .always(faults.around(SinkScript.ACCEPT, Kind.ERROR_DESTINATION_DOWN));
    chain = new SimulatedChain(faults, random.nextInt(4) == 0);
    plan =
        new Plan<>(
            "simulated",
            Mode.RUN,
            Path.of("unused"),
            source,
            new Plan.Input<>(new Decoding<>(new WordFormat(faults), Parent.class), null),
            chain,
            null,
            List.of(new Route<>("sink", null, sink, Child.class, null)),
            new ErrorHandling(errors, true, null, ErrorContent.BOTH, ErrorLimit.DEFAULT, null),
            randomTuning());
  }

  /** Returns the faults that struck, and whether delivery had to be exactly once. */
  Result run() {
    for (int runs = 0; !isAllCommitted() || runs == 0; runs++) {
      assertThat(runs).as("runs until all is committed").isLessThan(MAX_RUNS);
      runOnce();
    }
    mayDuplicate |= faults.struck().stream().anyMatch(kind -> kind.duplicates);
    auditor.checkOutcome(!mayDuplicate);
    auditor.checkTokens();
    if (writesInOrder && !mayDuplicate) {
      auditor.checkOrder(shards);
    }
    auditor.checkErrorRecords(chain.holdsRecords());
    return new Result(faults.struck(), !mayDuplicate);
  }

  record Result(Set<Kind> struck, boolean exactlyOnce) {}

  private void runOnce() {
    SimulatedScheduler scheduler = new SimulatedScheduler(random);
    Engine engine = Engine.start(plan, scheduler, new MetricRegistry());
    CompletableFuture<ExitReport> report = engine.report();
    while (!report.isDone()) {
      assertThat(scheduler.nanoTime()).as("time that a run takes").isLessThan(MAX_RUN_NANOS);
      scheduler.runOne(Long.MAX_VALUE);
      auditor.requireNothingBroken();
      if (random.nextInt(50) == 0) {
        checkMemory();
      }
      if (faults.strikes(Kind.CRASH)) {
        scheduler.crash();
        return;
      }
      disturb(engine);
      // A rebalance waits for deliveries, but not through an outage.
      mayDuplicate |=
          faults.struck().contains(Kind.REVOKE) && engine.health().status() == Status.RECOVERING;
    }
    scheduler.crash();
    checkReport(report.join());
  }

  private void disturb(Engine engine) {
    int lane = random.nextInt(workload.lanes().size());
    int worker = random.nextInt(plan.tuning().threads());
    if (faults.strikes(Kind.REVOKE)) {
      source.revoke(lane, worker);
    } else if (faults.strikes(Kind.LOSE)) {
      source.lose(lane, worker);
    } else if (faults.strikes(Kind.POLL_FAILS)) {
      source.failNextPoll(Faults.outage());
    } else if (faults.strikes(Kind.COMMIT_FAILS)) {
      source.failNextCommit(Faults.outage());
    } else if (faults.strikes(Kind.COMMIT_DEFERRED)) {
      source.deferNextCommit();
    } else if (faults.strikes(Kind.STOP)) {
      engine.stop();
    }
  }

  /** bounded-memory: each worker holds at most its budget, and the batch that it polled last. */
  private void checkMemory() {
    long allowed =
        plan.tuning().memoryBytes() / MIN_PAYLOAD_BYTES + (long) plan.tuning().threads() * pollSize;
    assertThat(auditor.undeliveredPayloads(source))
        .as("payloads held")
        .isLessThanOrEqualTo(allowed);
  }

  private void checkReport(ExitReport report) {
    WeirException failure = report.failure();
    if (failure == null || failure.descriptor().equals(Errors.NOTHING_DELIVERED)) {
      if (!mayDuplicate && faults.struck().stream().noneMatch(kind -> kind.duplicates)) {
        Auditor.checkCounts(report.counts());
      }
      return;
    }
    mayDuplicate = true;
    assertThat(report + failure.render(true) + failure.getMessage())
        .as("safe output")
        .doesNotContain(Workload.SECRET);
    if (failure.descriptor().equals(Errors.INTERNAL_FAILURE)
        && !Workload.SECRET.equals(failure.field(ErrorField.MESSAGE))) {
      throw new AssertionError("The engine failed by itself", failure);
    }
    assertThat(failure.failureClass()).as("class of %s", failure).isNotEqualTo(FailureClass.RECORD);
  }

  private boolean isAllCommitted() {
    return IntStream.range(0, workload.lanes().size())
        .allMatch(lane -> source.committed(lane) == workload.lanes().get(lane).size());
  }

  /** It may refuse a block's size once, even if it has stored the block and lost the reply. */
  private SinkScript honestSink() {
    Predicate<Row> bad = row -> row.get("fate").equals(String.valueOf(Workload.REJECTED));
    SinkScript judge =
        random.nextBoolean() ? SinkScript.rejectRows(bad) : SinkScript.rejectBatchesWith(bad);
    Set<String> tried = new HashSet<>();
    Set<String> refused = new HashSet<>();
    return call -> {
      if (tried.add(call.token()) && faults.strikes(Kind.TABLE_ALTERED)) {
        columns.add(Field.of("added" + columns.size(), Type.TEXT).orAbsent());
        sink.columns(columns.toArray(Field[]::new));
        return new WriteResult.TableChanged(Errors.SCHEMA_MISMATCH.because("simulated"));
      }
      return call.rows().size() > 1
              && faults.strikes(Kind.BLOCK_TOO_LARGE)
              && refused.add(call.token())
          ? WriteResult.Split.inHalves(call.rows().size())
          : judge.answer(call);
    };
  }

  private Batching randomBatching() {
    return new Batching(
        random.nextInt(1, 40), random.nextInt(500, 20_000), Duration.ofMillis(random.nextInt(200)));
  }

  private Tuning randomTuning() {
    int threads = random.nextInt(1, 4);
    RecoverySettings recovery =
        RecoverySettings.DEFAULT
            .withEnabled(random.nextInt(5) > 0)
            .withDelays(Duration.ofMillis(100), Duration.ofSeconds(1))
            .withMaxRetries(random.nextInt(5) == 0 ? 3 : RecoverySettings.UNLIMITED);
    return new Tuning(
        threads,
        threads * (1024L << random.nextInt(7)),
        new CheckpointSettings(
            Duration.ofMillis(random.nextInt(1, 300)),
            Duration.ofSeconds(60),
            Duration.ofSeconds(3)),
        new RetrySettings(
            Duration.ofMillis(10),
            Duration.ofMillis(100),
            random.nextInt(3, 7),
            Duration.ofSeconds(30)),
        recovery);
  }
}
