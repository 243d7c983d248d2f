package dev.weir.testkit;

import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One lane of a {@link MemorySource}: its payloads and offsets. Guarded by the source's lock. */
final class MemoryLane {
  final int number;
  final Lane lane;
  private final List<Message> payloads = new ArrayList<>();

  /** The worker that reads this lane. */
  int owner;

  /** The offset of the next payload to poll. */
  int position;

  int committed;

  /** A rebalance that the owner will see at its next poll. */
  @Nullable Rebalance rebalance;

  /** A move to another worker. Only a graceful one lets the old owner commit first. */
  record Rebalance(int toWorker, boolean isGraceful) {}

  MemoryLane(int number) {
    this.number = number;
    this.lane = new Lane("memory", Integer.toString(number));
  }

  void add(
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Meta.Header> headers,
      @Nullable Change change) {
    ByteBuffer bytes = value == null ? null : ByteBuffer.wrap(value);
    payloads.add(new Message(lane, payloads.size(), key, bytes, headers, change));
  }

  int unpolled() {
    return payloads.size() - position;
  }

  int uncommitted() {
    return position - committed;
  }

  PolledBatch poll(int count) {
    List<Message> batch = List.copyOf(payloads.subList(position, position + count));
    position += count;
    return new PolledBatch(lane, batch, position, batch.stream().mapToLong(Message::size).sum());
  }

  /** Throws for a commit that the engine must never make. */
  void commit(int worker, long offset) {
    if (owner != worker || offset < committed || offset > position) {
      throw new IllegalStateException(
          "Worker " + worker + " may not commit " + offset + " in " + lane);
    }
    committed = (int) offset;
  }

  void seekToCommit() {
    position = committed;
  }

  private record Message(
      Lane lane,
      long offset,
      byte @Nullable [] key,
      @Nullable ByteBuffer value,
      List<Meta.Header> headers,
      @Nullable Change change)
      implements Payload {
    long size() {
      return 64L + (value == null ? 0 : value.remaining());
    }
  }
}
