package dev.weir.toolkit.source;

import static java.util.Objects.requireNonNullElseGet;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.toolkit.source.SingleLaneSource.PositionStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Presents a {@link SingleLaneSource} to the engine. The first worker reads its lane. */
final class SingleLaneConnection implements SourceConnection {
  private static final Duration FIRST_READ_WAIT = Duration.ofSeconds(2);
  private static final Duration IDLE_WAIT = Duration.ofMillis(100);

  private final SingleLaneSource source;
  private final SourceContext context;
  private final Lane lane;

  /** Null if the position is not stored: in a preview, or if the source cannot seek. */
  private final @Nullable PositionStore positions;

  private @Nullable ReadAhead<PolledBatch> readAhead;
  private volatile boolean hasBeenIdle;
  private volatile long polledOffset;
  private volatile long committedOffset;

  SingleLaneConnection(SingleLaneSource source, SourceContext context) {
    this.source = source;
    this.context = context;
    // Without seeking, each run has other data at the same offsets. A lane name that differs from
    // run to run gives their error records different ids.
    String run = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);
    lane = new Lane(source.description(), source.canSeek() ? "" : run);
    positions =
        context.isPreview() || !source.canSeek()
            ? null
            : requireNonNullElseGet(
                source.serverPositions(), () -> new PositionFile(source, context.stateDirectory()));
    committedOffset = positions == null ? 0 : positions.load();
    if (source.canSeek()) {
      // A wrong setting then fails the start and a check, and is not retried as an outage.
      awaitFirstRead();
    }
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    return worker == 0 ? new LaneReader() : new NothingToRead();
  }

  @Override
  public Stream<Payload> firstPayloads() {
    PolledBatch first = source.canSeek() ? started().peek(Duration.ZERO) : awaitFirstRead();
    return first == null ? Stream.empty() : Stream.of(first.payloads().getFirst());
  }

  /** Waits briefly for the reader's first result, and throws if that is a failure. */
  private @Nullable PolledBatch awaitFirstRead() {
    long steps = FIRST_READ_WAIT.dividedBy(IDLE_WAIT);
    PolledBatch first = null;
    for (int step = 0; step < steps && first == null && !hasBeenIdle; step++) {
      first = started().peek(IDLE_WAIT);
    }
    return first;
  }

  @Override
  public synchronized void close() {
    // A thread that is blocked on a pipe does not end when it is interrupted.
    if (readAhead != null && source.canSeek()) {
      readAhead.stop();
      readAhead = null;
    }
  }

  /** Keeps what has been read ahead if it follows the last commit, and otherwise reads again. */
  private synchronized ReadAhead<PolledBatch> readFromLastCommit() {
    boolean hasUndelivered = committedOffset < polledOffset;
    if (hasUndelivered && !source.canSeek()) {
      throw Errors.READ_FAILED
          .because(lane.stream() + " cannot be read again, and some of it was not delivered")
          .with(ErrorField.OFFSET, committedOffset)
          .with(ErrorField.REMEDY, "Send the input again. To be able to resume, read a file.");
    }
    if (hasUndelivered || (readAhead != null && readAhead.hasFailed())) {
      close();
    }
    return started();
  }

  private synchronized ReadAhead<PolledBatch> started() {
    if (readAhead == null) {
      ReadAhead<PolledBatch> queue = new ReadAhead<>();
      long position = committedOffset;
      polledOffset = position;
      queue.start("weir-source", () -> readInto(queue, position));
      readAhead = queue;
    }
    return readAhead;
  }

  private void readInto(ReadAhead<PolledBatch> queue, long position) {
    try (SingleLaneSource.Reader reader = source.open(position, context)) {
      long next = position;
      List<SourceMessage> messages;
      while (!queue.isStopped() && (messages = reader.read()) != null) {
        if (!messages.isEmpty()) {
          next = enqueue(messages, next, queue);
        } else if (context.isPreview()) {
          return;
        } else {
          hasBeenIdle = true;
          Thread.sleep(IDLE_WAIT);
        }
      }
    } catch (IOException e) {
      throw Errors.CONNECTION_FAILED.wrap(e);
    } catch (Exception e) {
      throw Errors.INTERNAL_FAILURE.wrap(e);
    }
  }

  /** Queues the messages of one read as batches, and returns the position after them. */
  private long enqueue(List<SourceMessage> messages, long position, ReadAhead<PolledBatch> queue)
      throws IOException {
    long batchBytes = ReadAhead.batchBytes(context.workerBudgetBytes());
    for (Iterator<SourceMessage> left = messages.iterator(); left.hasNext(); ) {
      List<Payload> payloads = new ArrayList<>();
      long bytes = 0;
      while (left.hasNext() && bytes < batchBytes) {
        SourceMessage message = left.next();
        // Committing an offset that goes back would skip or repeat messages in the next run.
        if (message.frame().offset() < position && source.canSeek()) {
          throw Errors.INTERNAL_FAILURE.because(
              "the source gave offset " + message.frame().offset() + " at position " + position);
        }
        position = message.nextOffset();
        payloads.add(message.toPayload(lane));
        bytes += ReadAhead.retainedBytes(message.frame().bytes().remaining());
      }
      queue.put(new PolledBatch(lane, payloads, position, bytes), bytes);
    }
    return position;
  }

  /** One worker's use of the queue, which outlives it. */
  private final class LaneReader implements SourceReader {
    private final ReadAhead<PolledBatch> queue = readFromLastCommit();

    @Override
    public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
      PolledBatch batch = queue.poll(_ -> wanted.test(lane), maxWait);
      if (batch != null) {
        polledOffset = batch.nextOffset();
      }
      return batch;
    }

    @Override
    public boolean commit(Map<Lane, Long> nextOffsets) {
      long position = nextOffsets.getOrDefault(lane, committedOffset);
      if (positions != null) {
        positions.save(position);
      }
      committedOffset = position;
      return true;
    }

    @Override
    public boolean isExhausted() {
      return queue.hasEnded();
    }
  }
}
