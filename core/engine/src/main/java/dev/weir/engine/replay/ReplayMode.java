package dev.weir.engine.replay;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.output.Dispatcher;
import dev.weir.engine.plan.ReplaySource;
import dev.weir.engine.worker.InputMode;
import java.time.Duration;

/**
 * The input mode of a {@link ReplaySource}. The same payloads always make the same sink batches, so
 * that a replay which is repeated after a crash can send them under the same tokens.
 */
public final class ReplayMode implements InputMode {
  /** Long enough that the clock never seals a batch. */
  private static final Duration LINGER = Duration.ofHours(1);

  private final ReplaySource source;
  private final ReplayObserver observer = new ReplayObserver();

  public ReplayMode(ReplaySource source) {
    this.source = source;
  }

  @Override
  public BatchObserver observe(PolledBatch batch) {
    return observer;
  }

  @Override
  public ChainRules chainRules() {
    return new ReplayChainRules();
  }

  @Override
  public boolean keepsBatchesWhole() {
    return true;
  }

  @Override
  public boolean sealsAfterEachBatch() {
    return true;
  }

  @Override
  public Batching batching(Batching configured) {
    return new Batching(configured.maxRows(), configured.maxBytes(), LINGER);
  }

  @Override
  public SinkConnection<Block> connection(String sink, SinkConnection<Block> connection) {
    return source.writingTo(sink, connection);
  }

  @Override
  public Dispatcher dispatcher(SinkDelivery delivery) {
    return (shard, batch, provenance) -> {
      for (int row = 0; row < provenance.rows(); row++) {
        observer.rowSent(provenance.recordOf(row), delivery.name());
      }
      delivery.submit(shard, batch);
    };
  }
}
