package dev.weir.engine.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.output.Dispatcher;
import dev.weir.engine.worker.InputMode;
import java.time.Duration;
import java.util.function.Function;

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
        countRows(provenance.recordOf(row), delivery.connected.name(), 1);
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

  @Override
  public boolean dedupes() {
    return false;
  }

  /** A replayed record that fails again stays an error record, and does not end the replay. */
  @Override
  public ErrorPolicy policyFor(ErrorPolicy configured) {
    return configured == ErrorPolicy.FAIL ? ErrorPolicy.TO_ERROR : configured;
  }

  /** A payload also gives the siblings that were delivered before, which must not be sent again. */
  @Override
  public Collector<Object> afterFanOut(Stage fanOut, Collector<Object> next) {
    ChainHost host = fanOut.host;
    return record -> {
      // If a stage holds records back, they have no paths, and whole records are replayed.
      if (requireNonNull(host.outline()).holdsRecords()
          || admits(host, fanOut.fanOutsBefore() + 1, record)) {
        next.collect(record);
      }
    };
  }

  /** A stored value enters at the stage where it failed. If that was a sink, it skips the chain. */
  @Override
  public Collector<Object> entry(
      ChainHost host, Collector<Object> first, Function<String, Collector<Object>> stageByName) {
    return record -> {
      if (admits(host, 0, record)) {
        String stage = host.meta() instanceof Replayed replayed ? replayed.entryStage() : null;
        (stage == null ? first : stageByName.apply(stage)).collect(record);
      }
    };
  }

  private static boolean admits(ChainHost host, int fanOuts, Object record) {
    return !(host.meta() instanceof Replayed replayed)
        || replayed.admits(host.path(fanOuts), record);
  }
}
