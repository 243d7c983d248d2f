package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source of lanes in memory, with the commits, rebalances and failures of a real one. Commits
 * outlive a run, so a second run resumes. A payload's offset is its index in its lane. Thread-safe.
 */
public final class MemorySource implements Source {
  private static final int NO_WINDOW = Integer.MAX_VALUE;

  private final List<MemoryLane> lanes;
  private final Queue<RuntimeException> pollFailures = new ArrayDeque<>();
  private final Queue<RuntimeException> commitFailures = new ArrayDeque<>();
  private final Map<Integer, Reader> readers = new HashMap<>();
  private final Set<String> tables = new LinkedHashSet<>();
  private int batchSize = 100;
  private int window = NO_WINDOW;
  private boolean ended;
  private boolean commitDeferred;
  private CommitListener commitListener = (_, _) -> {};

  /** Is told of each commit as it happens. */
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
    MemoryLane target = lanes.get(lane);
    ByteBuffer bytes = value == null ? null : ByteBuffer.wrap(value);
    target.payloads.add(
        new Message(target.lane, target.payloads.size(), key, bytes, headers, null));
    return this;
  }

  /**
   * Appends a change to the first lane, which makes this a change stream. A delete needs no row.
   */
  public synchronized MemorySource addChange(Change change, @Nullable String row) {
    MemoryLane target = lanes.getFirst();
    ByteBuffer bytes = row == null ? null : ByteBuffer.wrap(row.getBytes(UTF_8));
    target.payloads.add(
        new Message(target.lane, target.payloads.size(), null, bytes, List.of(), change));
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

  /** The next commit is to be tried again later, as during a rebalance. */
  public synchronized void deferNextCommit() {
    commitDeferred = true;
  }

  /** Moves a lane to a worker, or back to its own, after letting the owner deliver and commit. */
  public synchronized void revoke(int lane, int toWorker) {
    lanes.get(lane).move = new Move(toWorker, true);
  }

  /** Moves a lane with no chance to commit, as when a consumer is thrown out of its group. */
  public synchronized void lose(int lane, int toWorker) {
    lanes.get(lane).move = new Move(toWorker, false);
  }

  @Override
  public synchronized SourceConnection connect(SourceContext context) {
    readers.clear();
    for (MemoryLane lane : lanes) {
      lane.owner = lane.number % context.workers();
      lane.position = lane.committed;
    }
    List<String> known = List.copyOf(tables);
    return new SourceConnection() {
      @Override
      public SourceReader openReader(int worker, LaneListener listener) {
        return MemorySource.this.openReader(worker, listener);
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

  private synchronized SourceReader openReader(int worker, LaneListener listener) {
    owned(worker).forEach(lane -> lane.position = lane.committed);
    Reader reader = new Reader(worker, listener);
    readers.put(worker, reader);
    return reader;
  }

  private List<MemoryLane> owned(int worker) {
    return lanes.stream().filter(lane -> lane.owner == worker).toList();
  }

  private synchronized @Nullable PolledBatch next(Reader reader, Predicate<Lane> wanted) {
    if (!pollFailures.isEmpty()) {
      throw pollFailures.remove();
    }
    List<MemoryLane> own = owned(reader.worker);
    for (int i = 0; i < own.size(); i++) {
      MemoryLane lane = own.get(reader.turn++ % own.size());
      int end = Math.min(lane.position + Math.min(batchSize, room(lane)), lane.payloads.size());
      if (end > lane.position && wanted.test(lane.lane)) {
        List<Message> payloads = List.copyOf(lane.payloads.subList(lane.position, end));
        lane.position = end;
        return new PolledBatch(
            lane.lane, payloads, end, payloads.stream().mapToLong(Message::size).sum());
      }
    }
    return null;
  }

  private int room(MemoryLane lane) {
    return window - (lane.position - lane.committed);
  }

  private synchronized void commit(int worker, Map<Lane, Long> offsets) {
    offsets.forEach(
        (key, offset) -> {
          MemoryLane lane = lanes.get(Integer.parseInt(key.part()));
          if (lane.owner != worker || offset < lane.committed || offset > lane.position) {
            throw new IllegalStateException(
                "Worker " + worker + " may not commit " + offset + " in " + key);
          }
          lane.committed = Math.toIntExact(offset);
          commitListener.committed(lane.number, offset);
        });
  }

  private synchronized Map<MemoryLane, Move> takeMoves(int worker) {
    Map<MemoryLane, Move> moves = new LinkedHashMap<>();
    for (MemoryLane lane : owned(worker)) {
      if (lane.move != null) {
        moves.put(lane, lane.move);
        lane.move = null;
      }
    }
    return moves;
  }

  /** A worker that has reached its end may be leaving, so it is given nothing new. */
  private synchronized void handOver(MemoryLane lane, int toWorker) {
    Reader target = readers.get(toWorker);
    if (target != null && !target.reachedEnd) {
      lane.owner = toWorker;
    }
    lane.position = lane.committed;
  }

  private final class Reader implements SourceReader {
    private final int worker;
    private final LaneListener listener;
    private int turn;
    private boolean reachedEnd;

    Reader(int worker, LaneListener listener) {
      this.worker = worker;
      this.listener = listener;
    }

    @Override
    public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
      takeMoves(worker).forEach(this::letGo);
      return next(this, wanted);
    }

    private void letGo(MemoryLane lane, Move move) {
      if (move.graceful) {
        MemorySource.this.commit(worker, listener.revoking(Set.of(lane.lane)));
      } else {
        listener.lost(Set.of(lane.lane));
      }
      handOver(lane, move.toWorker);
    }

    @Override
    public boolean commit(Map<Lane, Long> nextOffsets) {
      synchronized (MemorySource.this) {
        if (!commitFailures.isEmpty()) {
          throw commitFailures.remove();
        }
        if (commitDeferred) {
          commitDeferred = false;
          return false;
        }
        MemorySource.this.commit(worker, nextOffsets);
        return true;
      }
    }

    @Override
    public boolean hasWindow() {
      synchronized (MemorySource.this) {
        return window != NO_WINDOW;
      }
    }

    @Override
    public boolean awaitsCommit() {
      synchronized (MemorySource.this) {
        return lanes.stream().anyMatch(lane -> lane.owner == worker && room(lane) == 0);
      }
    }

    @Override
    public boolean isExhausted() {
      synchronized (MemorySource.this) {
        boolean exhausted =
            ended && owned(worker).stream().allMatch(lane -> lane.position == lane.payloads.size());
        reachedEnd |= exhausted;
        return exhausted;
      }
    }

    @Override
    public void close() {}
  }

  private static final class MemoryLane {
    final int number;
    final Lane lane;
    final List<Message> payloads = new ArrayList<>();
    int owner;
    int position;
    int committed;
    @Nullable Move move;

    MemoryLane(int number) {
      this.number = number;
      this.lane = new Lane("memory", Integer.toString(number));
    }
  }

  private record Move(int toWorker, boolean graceful) {}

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
