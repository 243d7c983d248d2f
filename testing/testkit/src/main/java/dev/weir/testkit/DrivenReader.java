package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A source's reader that a test drives in the engine's place. It belongs to one thread. */
public final class DrivenReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  private final SourceReader reader;
  private final Map<Lane, Long> delivered = new HashMap<>();
  private final List<Lane> revoked = new ArrayList<>();
  private final List<Lane> lost = new ArrayList<>();

  public DrivenReader(SourceConnection connection, int worker) {
    reader = connection.openReader(worker, new Listener());
  }

  /** The reader itself, for calls that have no shorthand here. */
  public SourceReader reader() {
    return reader;
  }

  /** One short poll that wants every lane. */
  public @Nullable PolledBatch poll() {
    return reader.poll(_ -> true, POLL);
  }

  /** Polls until {@code done}, which is asked before each poll, and returns what came. */
  public List<PolledBatch> pollUntil(BooleanSupplier done) {
    List<PolledBatch> batches = new ArrayList<>();
    repeatUntil(done, () -> addIfPresent(batches, poll()));
    return batches;
  }

  public List<PolledBatch> pollWantingNothing(Duration period) {
    List<PolledBatch> batches = new ArrayList<>();
    long start = System.nanoTime();
    repeatUntil(
        () -> System.nanoTime() - start > period.toNanos(),
        () -> addIfPresent(batches, reader.poll(_ -> false, POLL)));
    return batches;
  }

  /** The next batch that is not empty. */
  public PolledBatch nextWithPayloads() {
    List<PolledBatch> batches = new ArrayList<>();
    repeatUntil(
        () -> !batches.isEmpty() && !batches.getLast().payloads().isEmpty(),
        () -> addIfPresent(batches, poll()));
    return batches.getLast();
  }

  /** Reads all that is left, and commits nothing. */
  public List<PolledBatch> readToEnd() {
    return pollUntil(reader::isExhausted);
  }

  /** Reads and commits all that is left, as a worker with a healthy sink does. */
  public List<PolledBatch> deliverToEnd() {
    List<PolledBatch> batches = new ArrayList<>();
    repeatUntil(
        () -> commitDelivered() && reader.isExhausted(),
        () -> addIfPresent(batches, poll()).forEach(this::deliver));
    return batches;
  }

  /** Marks a batch as delivered, so that its end is committed if its lane is revoked. */
  public void deliver(PolledBatch batch) {
    delivered.put(batch.lane(), batch.nextOffset());
  }

  /** Commits, trying again for as long as the reader asks for that. */
  public void commit(Lane lane, long nextOffset) {
    delivered.put(lane, nextOffset);
    repeatUntil(this::commitDelivered, () -> reader.poll(_ -> false, POLL));
  }

  public boolean isExhausted() {
    return reader.isExhausted();
  }

  /** The lanes of all revocations so far. */
  public List<Lane> revoked() {
    return List.copyOf(revoked);
  }

  /** The lanes of all losses so far. */
  public List<Lane> lost() {
    return List.copyOf(lost);
  }

  @Override
  public void close() {
    int before = revoked.size() + lost.size();
    reader.close();
    assertThat(revoked.size() + lost.size()).as("lanes reported by close").isEqualTo(before);
  }

  private boolean commitDelivered() {
    if (!delivered.isEmpty() && reader.commit(Map.copyOf(delivered))) {
      delivered.clear();
    }
    return delivered.isEmpty();
  }

  /** Returns what was added. */
  private static List<PolledBatch> addIfPresent(List<PolledBatch> to, @Nullable PolledBatch batch) {
    List<PolledBatch> added = batch == null ? List.of() : List.of(batch);
    to.addAll(added);
    return added;
  }

  private static void repeatUntil(BooleanSupplier done, Runnable step) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as("time spent waiting for the reader")
          .isLessThan(TIMEOUT);
      step.run();
    }
  }

  private final class Listener implements LaneListener {
    @Override
    public Map<Lane, Long> revoking(Set<Lane> lanes) {
      revoked.addAll(lanes);
      Map<Lane, Long> offsets = new HashMap<>(delivered);
      offsets.keySet().retainAll(lanes);
      delivered.keySet().removeAll(lanes);
      return offsets;
    }

    @Override
    public void lost(Set<Lane> lanes) {
      lost.addAll(lanes);
      delivered.keySet().removeAll(lanes);
    }
  }
}
