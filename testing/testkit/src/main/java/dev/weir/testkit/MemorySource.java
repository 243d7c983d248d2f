package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source of lanes in memory, with the commits, rebalances and failures of a real one. Commits
 * outlive a run, so a second run resumes. A payload's offset is its index in its lane. Thread-safe.
 */
public final class MemorySource implements Source {
  static final int NO_WINDOW = Integer.MAX_VALUE;

  // The readers use these fields too, under this source's lock.
  final List<MemoryLane> lanes;
  final Map<Integer, MemoryReader> readers = new HashMap<>();
  final Queue<RuntimeException> pollFailures = new ArrayDeque<>();
  final Queue<RuntimeException> commitFailures = new ArrayDeque<>();
  int batchSize = 100;
  int window = NO_WINDOW;
  boolean isCommitDeferred;

  private final Set<String> tables = new LinkedHashSet<>();
  private boolean ended;
  private CommitListener commitListener = (_, _) -> {};

  /** Called for each commit, as it happens. */
  public interface CommitListener {
    void committed(int lane, long nextOffset);
  }

  /** An empty source that goes on until {@link #end()}. */
  public MemorySource(int laneCount) {
    lanes = IntStream.range(0, laneCount).mapToObj(MemoryLane::new).toList();
  }

  /** A finite source with these payloads in one lane. */
  public static MemorySource of(String... payloads) {
    return new MemorySource(1).add(0, Arrays.asList(payloads)).end();
  }

  /** Appends payloads, as UTF-8. A null one is a tombstone. */
  public MemorySource add(int lane, List<? extends @Nullable String> payloads) {
    payloads.forEach(
        text -> add(lane, null, text == null ? null : text.getBytes(UTF_8), List.of()));
    return this;
  }

  public synchronized MemorySource add(
      int lane, byte @Nullable [] key, byte @Nullable [] value, List<Meta.Header> headers) {
    lanes.get(lane).add(key, value, headers, null);
    return this;
  }

  /** Appends a change to the first lane, making this a change stream. A delete needs no row. */
  public synchronized MemorySource addChange(Change change, @Nullable String row) {
    lanes.getFirst().add(null, row == null ? null : row.getBytes(UTF_8), List.of(), change);
    tables.add(change.table());
    return this;
  }

  /** Nothing more will be added, so a run finishes at the end of the lanes. */
  public synchronized MemorySource end() {
    ended = true;
    return this;
  }

  /** The most payloads in a polled batch; 100 by default. */
  public synchronized MemorySource batchSize(int payloads) {
    batchSize = payloads;
    return this;
  }

  /** A lane gives at most this many payloads ahead of its last commit, as an MQTT broker does. */
  public synchronized MemorySource window(int payloads) {
    window = payloads;
    return this;
  }

  public synchronized MemorySource onCommit(CommitListener listener) {
    commitListener = listener;
    return this;
  }

  public synchronized long committed(int lane) {
    return lanes.get(lane).committed;
  }

  /** The offset after the last payload that the lane's current reader has been given. */
  public synchronized long polled(int lane) {
    return lanes.get(lane).position;
  }

  public synchronized void failNextPoll(RuntimeException failure) {
    pollFailures.add(failure);
  }

  public synchronized void failNextCommit(RuntimeException failure) {
    commitFailures.add(failure);
  }

  /** Makes the next commit return false, as during a rebalance. */
  public synchronized void deferNextCommit() {
    isCommitDeferred = true;
  }

  /** Moves a lane to a worker, which may be its owner, once it is delivered and committed. */
  public synchronized void revoke(int lane, int toWorker) {
    lanes.get(lane).rebalance = new MemoryLane.Rebalance(toWorker, true);
  }

  /** Moves a lane with no chance to commit, as when a consumer is thrown out of its group. */
  public synchronized void lose(int lane, int toWorker) {
    lanes.get(lane).rebalance = new MemoryLane.Rebalance(toWorker, false);
  }

  @Override
  public synchronized SourceConnection connect(SourceContext context) {
    readers.clear();
    for (MemoryLane lane : lanes) {
      lane.owner = lane.number % context.workers();
      lane.seekToCommit();
    }
    List<String> known = List.copyOf(tables);
    return new SourceConnection() {
      @Override
      public SourceReader openReader(int worker, LaneListener listener) {
        synchronized (MemorySource.this) {
          MemoryReader reader = new MemoryReader(MemorySource.this, worker, listener);
          readers.put(worker, reader);
          return reader;
        }
      }

      @Override
      public List<String> tables() {
        return known;
      }
    };
  }

  @Override
  public synchronized boolean isChangeStream() {
    return !tables.isEmpty();
  }

  @Override
  public synchronized boolean isFinite() {
    return ended;
  }

  @Override
  public String description() {
    return "memory";
  }

  synchronized void commit(int worker, Map<Lane, Long> offsets) {
    offsets.forEach(
        (key, offset) -> {
          MemoryLane lane = lanes.get(Integer.parseInt(key.part()));
          lane.commit(worker, offset);
          commitListener.committed(lane.number, offset);
        });
  }
}
