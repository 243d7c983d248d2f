package dev.weir.testkit;

import dev.weir.api.Metrics;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.StageCounts;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.chain.DeferredRecord;
import dev.weir.engine.chain.DeliveryState;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.metrics.StageKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one chain by hand, on the caller's thread, with the engine's own operators and policies.
 *
 * {@snippet :
 * ChainDriver<Order, Order> driver = new ChainDriver<>(Orders::chain);
 * driver.push(order).flush();
 * assertThat(driver.output()).containsExactly(order);
 * }
 *
 * <p>What would stop a pipeline is thrown as a {@link WeirException}.
 */
public final class ChainDriver<I, O> {
  private static final Lane LANE = new Lane("driver", "");

  private final PipelineMetrics metrics = new PipelineMetrics(new MetricRegistry(), "test");
  private final List<O> output = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private final Host host = new Host();
  private final RunningChain<I> chain;
  private @Nullable DeliveryState delivery;
  private Meta meta = new Position(LANE, -1);

  /** A record that a stage has sent to error handling. */
  public record Failure(String stage, Object record, WeirException cause) {}

  public ChainDriver(ChainFactory<I, O> factory) {
    chain = new RunningChain<>(factory, host, new OperatorClasses(), output::add);
  }

  /** Hands what comes out to {@code collector}, instead of keeping it for {@link #output()}. */
  public ChainDriver(ChainFactory<I, O> factory, Collector<? super O> collector) {
    chain = new RunningChain<>(factory, host, new OperatorClasses(), collector);
  }

  /** Pushes a record as the next payload of a lane. */
  public ChainDriver<I, O> push(I record) {
    return push(record, new Position(LANE, meta.offset() + 1));
  }

  public ChainDriver<I, O> push(I record, Meta recordMeta) {
    meta = recordMeta;
    delivery = null;
    host.beginPayload();
    try {
      chain.collect(record);
    } catch (ChainAbort abort) {
      throw ChainAbort.failureOf(abort);
    }
    return this;
  }

  /** Ends a polled batch. */
  public ChainDriver<I, O> flush() {
    return signal(chain::flush);
  }

  /** Ends the run in good order. */
  public ChainDriver<I, O> drain() {
    return signal(chain::drain);
  }

  public List<O> output() {
    return List.copyOf(output);
  }

  public List<Failure> failures() {
    return List.copyOf(failures);
  }

  /** By the stages' names. */
  public Map<String, StageCounts> counts() {
    chain.stages().forEach(Stage::publish);
    return metrics.counts().stages();
  }

  private ChainDriver<I, O> signal(Runnable event) {
    try {
      event.run();
    } catch (ChainAbort abort) {
      throw ChainAbort.failureOf(abort);
    }
    return this;
  }

  private record Position(Lane lane, long offset) implements Meta {}

  private final class Host extends ChainHost {
    Host() {
      super(ChainRules.DEFAULT);
    }

    @Override
    protected Stage newOperatorStage(String name, @Nullable ErrorPolicy policy) {
      return new Stage(
          metrics.stage(StageKind.OPERATOR, name),
          Objects.requireNonNullElse(policy, ErrorPolicy.FAIL),
          this);
    }

    @Override
    protected void sendToError(Stage stage, Object current, WeirException failure) {
      failures.add(new Failure(stage.name(), current, failure));
    }

    @Override
    protected DeliveryState delivery() {
      if (delivery == null) {
        delivery = new DeliveryState();
      }
      return delivery;
    }

    @Override
    protected int payloadIndex() {
      return 0;
    }

    @Override
    protected boolean defer(DeferredRecord record) {
      throw new IllegalStateException("With no sink to wait for, no record is ever deferred");
    }

    @Override
    public String pipeline() {
      return "test";
    }

    @Override
    public int worker() {
      return 0;
    }

    @Override
    public Metrics metrics() {
      return metrics;
    }

    @Override
    public Meta meta() {
      return meta;
    }
  }
}
