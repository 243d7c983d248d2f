package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Metrics;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.Read;
import dev.weir.api.format.Tape;
import dev.weir.api.type.Row;
import dev.weir.binding.fused.FusedCompiler;
import dev.weir.binding.fused.FusedPipeline;
import dev.weir.binding.fused.FusedSink;
import dev.weir.binding.fused.NotFusable;
import dev.weir.binding.fused.Tally;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.output.SinkOutput;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Offers payloads to fused code, which decodes them, runs the steps and encodes the rows without
 * making objects. It takes a payload whole or not at all, and {@link RecordFeed} puts any other
 * through the general path. So errors are handled there alone.
 */
final class FusedFeed {
  /** The general path takes this much of a schema first, so that a small job compiles nothing. */
  private static final long WARM_UP_BYTES = 128 << 10;

  /** New keys lead to new code only after this many times more input than the last time. */
  private static final int RECOMPILE_FACTOR = 4;

  private static final long MAX_RECOMPILE_BYTES = 1 << 30;

  // A payload that falls back costs about as much as several that succeed save.
  private static final int FALLBACK_COST = 4;
  private static final int MAX_CREDIT = 64;
  private static final int PAYLOADS_PER_PAUSE = 256;

  private final PipelineMetrics metrics;
  private final Metrics.Counter fusedPayloads;
  private final Metrics.Counter compilations;
  private final Routing routing;
  private final FormatReader<Object> reader;
  private final Stage decodeStage;
  private final boolean takesRows;

  /** {@code off}, or for tests {@code eager}, which compiles at once and never pauses. */
  private final String setting = System.getProperty("weir.fusion", "");

  private @Nullable Tape tape;
  private long unpublished;

  FusedFeed(
      PipelineMetrics metrics,
      Routing routing,
      FormatReader<Object> reader,
      Stage decodeStage,
      Class<?> recordType) {
    this.metrics = metrics;
    this.fusedPayloads =
        metrics.counter(
            "etl_fused_payloads_total", "Payloads that fused code has processed", Map.of());
    this.compilations =
        metrics.counter(
            "etl_fused_compilations_total", "Times that fused code was compiled", Map.of());
    this.routing = routing;
    this.reader = reader;
    this.decodeStage = decodeStage;
    this.takesRows = recordType == Row.class;
  }

  /** Reports why this pipeline would stay on the general path, whatever its schemas are. */
  void check(RunningChain<?> chain) {
    try {
      SinkOutput<?> output = onlySink();
      chain.fusedSteps();
      output.fusedSink();
    } catch (NotFusable refusal) {
      metrics.reportGeneralPath(refusal);
    }
  }

  private SinkOutput<?> onlySink() {
    if (setting.equals("off")) {
      throw new NotFusable("the system property weir.fusion is off");
    }
    if (!takesRows) {
      throw new NotFusable("its records are Java objects");
    }
    return routing.onlySink();
  }

  void publishCounts() {
    fusedPayloads.add(unpublished);
    unpublished = 0;
  }

  private Tape tape() {
    if (tape == null) {
      tape = new Tape();
    }
    return tape;
  }

  /** The fused code of one schema, and the choice of when to compile and to use it. */
  final class ForSchema {
    private final Read<Object> schema;
    private @Nullable SinkOutput<?> output;
    private @Nullable FusedSink sink;
    private @Nullable FusedCompiler compiler;
    private @Nullable FusedPipeline code;
    private Tally tally = new Tally(0);
    private boolean isRefused;

    private boolean isOutdated;
    private long generalBytes;
    private long compileAtBytes;
    private boolean learns;

    private int credit = MAX_CREDIT;
    private int pausedPayloads;

    ForSchema(Read<Object> schema) {
      this.schema = schema;
    }

    /** Compiles at once, in order to report why that cannot be done. */
    void check(RunningChain<?> chain) {
      bind(chain);
      if (!isRefused) {
        compile();
      }
    }

    /** Whether to {@link #push} the current payload, which has this many bytes. */
    @SuppressWarnings("ReferenceEquality") // The instance changes only when the table does.
    boolean isReady(RunningChain<?> chain, int bytes) {
      if (output == null ? !isRefused : output.currentFusedSink() != sink) {
        bind(chain);
      }
      if (isRefused) {
        return false;
      }
      if (isOutdated && generalBytes >= compileAtBytes) {
        compile();
      }
      learns = code == null && !isRefused;
      if (code != null && pausedPayloads == 0 && chain.hasRoomForPaths()) {
        return true;
      }
      pausedPayloads = Math.max(0, pausedPayloads - 1);
      generalBytes += bytes;
      return false;
    }

    /** Returns false if nothing was done, but for moving the format's cursor. */
    boolean push(Ticket ticket, int index, RunningChain<?> chain, int bytes) {
      SinkOutput<?> to = requireNonNull(output);
      FusedPipeline fused = requireNonNull(code);
      if (!run(fused, to)) {
        credit -= FALLBACK_COST;
        if (credit < 0) {
          credit = 0;
          pausedPayloads = setting.equals("eager") ? 0 : PAYLOADS_PER_PAUSE;
        }
        generalBytes += bytes;
        learns = true;
        return false;
      }
      credit = Math.min(credit + 1, MAX_CREDIT);
      unpublished++;
      decodeStage.countPassed(tally.records());
      chain.count(tally);
      to.commitFused(tally, ticket, index);
      return true;
    }

    private boolean run(FusedPipeline fused, SinkOutput<?> to) {
      if (!decode(fused)) {
        return false;
      }
      to.beginFused(tally, tape().elements());
      try {
        do {
          tally.beginRecord();
          fused.steps().run();
          if (!reader.nextRecord()) {
            return true;
          }
        } while (decode(fused));
      } catch (RuntimeException _) {
        // The general path meets the same fault, and reports it.
      }
      to.rollBackFused();
      return false;
    }

    private boolean decode(FusedPipeline fused) {
      try {
        tape().reset(fused.frameWords());
        fused.decoder().accept(reader.cursor());
        reader.end();
        return true;
      } catch (RuntimeException _) {
        return false;
      }
    }

    /** Takes note of a record that the general path has decoded. */
    void observe(Object record) {
      if (learns && compiler != null) {
        isOutdated |= compiler.learn((Row) record);
      }
    }

    /** Starts afresh, for the sink's present table. */
    private void bind(RunningChain<?> chain) {
      code = null;
      try {
        output = onlySink();
        sink = output.currentFusedSink();
        compiler = new FusedCompiler(schema, chain.fusedSteps(), output.fusedSink());
      } catch (NotFusable refusal) {
        refuse(refusal);
        return;
      }
      isRefused = false;
      tally = new Tally(chain.stages().size());
      isOutdated = true;
      generalBytes = 0;
      compileAtBytes = setting.equals("eager") ? 0 : WARM_UP_BYTES;
    }

    private void compile() {
      isOutdated = false;
      generalBytes = 0;
      compileAtBytes = Math.min(RECOMPILE_FACTOR * compileAtBytes, MAX_RECOMPILE_BYTES);
      credit = MAX_CREDIT;
      pausedPayloads = 0;
      try {
        code = requireNonNull(compiler).compile(tape(), tally);
        compilations.add(1);
      } catch (NotFusable refusal) {
        // Code that was compiled for fewer keys is still right.
        if (code == null) {
          refuse(refusal);
        }
      }
    }

    private void refuse(NotFusable refusal) {
      isRefused = true;
      learns = false;
      metrics.reportGeneralPath(refusal);
    }
  }
}
