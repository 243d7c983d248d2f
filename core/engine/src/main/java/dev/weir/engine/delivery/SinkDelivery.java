package dev.weir.engine.delivery;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Delivers to one connected sink. Workers submit sealed batches from their own threads, and the
 * coordinator steps the sink's shards.
 */
public final class SinkDelivery {
  public final ConnectedSink connected;

  private final Mailbox mailbox;

  private final TableMonitor monitor;
  private final List<Shard> shards = new ArrayList<>();
  private volatile boolean recovering;

  /**
   * Describes the sink's table. Blocks.
   *
   * @param mailbox the coordinator's
   */
  public SinkDelivery(RunContext run, Mailbox mailbox, ConnectedSink connected) {
    this.mailbox = mailbox;
    this.connected = connected;

    this.monitor = new TableMonitor(run, mailbox, connected.name(), connected.connection());
    for (int index = 0; index < connected.connection().shards().size(); index++) {
      shards.add(new Shard(run, mailbox, connected, index, monitor));
    }
  }

  // For workers

  /** The same instance for as long as the table does not change. */
  public Table<Block> table() {
    return monitor.table();
  }

  public int shardCount() {
    return shards.size();
  }

  /** How many writes may run at once, over all shards. */
  public int writesInFlight() {
    return shards.size() * connected.writesPerShard();
  }

  public void countError(int shard, FailureClass failureClass) {
    shards.get(shard).errors.accept(failureClass);
  }

  /** True if a shard is waiting for the end of an outage. Workers read nothing meanwhile. */
  public boolean isRecovering() {
    return recovering;
  }

  public void submit(int shard, SealedBatch batch) {
    mailbox.post(() -> shards.get(shard).enqueue(batch));
  }

  /**
   * Has the table described again.
   *
   * @param onEnd is called on the coordinator's thread, with false if the run ended first
   */
  public void refreshTable(Consumer<Boolean> onEnd) {
    mailbox.post(() -> monitor.refresh(onEnd));
  }

  // For the coordinator

  public void step(long nowNanos) {
    shards.forEach(shard -> shard.step(nowNanos));
    recovering = shards.stream().anyMatch(Shard::isRecovering);
    monitor.step(nowNanos);
  }

  /** The run is ending: quick retries go on, but nothing waits for recovery. */
  public void drain() {
    monitor.drain();
    shards.forEach(Shard::drain);
  }

  public boolean isRetrying() {
    return shards.stream().anyMatch(Shard::isRetrying);
  }

  /** Why the sink cannot be reached, or null. */
  public @Nullable WeirException outage() {
    return shards.stream()
        .map(Shard::outage)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(monitor::outage);
  }
}
