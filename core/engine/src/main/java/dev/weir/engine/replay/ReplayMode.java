package dev.weir.engine.replay;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.errors.Replayed;
import dev.weir.engine.output.Dispatcher;
import dev.weir.engine.plan.ReplaySource;
import dev.weir.engine.worker.InputMode;
import java.time.Duration;

/**
 * The input mode of a {@link ReplaySource}, which reports to each {@link Replayed} payload what
 * becomes of its records. The same payloads always make the same sink batches, so that a replay
 * which is repeated after a crash can send them under the same tokens.
 */
public record ReplayMode(ReplaySource source) implements InputMode, BatchObserver {
  /** Long enough that the clock never seals a batch. */
  private static final Duration LINGER = Duration.ofHours(1);

  @Override
  public BatchObserver observe(PolledBatch batch) {
    return this;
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
        countRows(provenance.recordOf(row), delivery.name(), 1);
      }
      delivery.submit(shard, batch);
    };
  }

  @Override
  public boolean recordFailed(RecordRef record, WeirException cause, ErrorRecord error) {
    if (record.payload() instanceof Replayed replayed) {
      replayed.failed(error);
      return true;
    }
    return false;
  }

  @Override
  public void rowRejected(RecordRef record, String sink) {
    countRows(record, sink, -1);
  }

  @Override
  public long resumeOffset(Payload payload) {
    return payload instanceof Replayed replayed ? replayed.place() : payload.offset();
  }

  private static void countRows(RecordRef record, String sink, int rows) {
    if (record.payload() instanceof Replayed replayed) {
      replayed.countRows(sink, record::path, rows);
    }
  }
}
