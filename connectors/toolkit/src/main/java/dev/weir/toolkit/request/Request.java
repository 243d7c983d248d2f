package dev.weir.toolkit.request;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Caller;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One call, from before its body is read until its reply is sent. The source {@linkplain #reserve
 * reserves} memory as the body comes, {@linkplain #submit submits} the payloads, replies with the
 * {@link #answer()}, and closes it. Any thread may do so, one at a time.
 */
public final class Request implements AutoCloseable {
  /** An estimate of the objects that wrap one payload's bytes, here and in the engine. */
  private static final int PAYLOAD_OVERHEAD_BYTES = 160;

  private static final int FAILURE_BYTES = 1024;

  /** The header of a returned row's array, and its place in the list. */
  private static final int ROW_OVERHEAD_BYTES = 24;

  /** A reply's memory is counted in steps, to take the queue's lock less often. */
  private static final int CHARGE_STEP_BYTES = 16 << 10;

  private final RequestQueue queue;
  private final Duration timeout;
  private final long openedAtNanos = System.nanoTime();
  private final CompletableFuture<Answer> answer = new CompletableFuture<>();
  private List<? extends RequestPayload> payloads = List.of();

  // The queue's lock guards these.
  long heldBytes;
  boolean isTaken;
  boolean isWithdrawn;
  boolean isClosed;

  /** One for the source, and one while a worker has the request. At zero, its memory is freed. */
  int references = 1;

  Request(RequestQueue queue, Duration timeout) {
    this.queue = queue;
    this.timeout = timeout;
  }

  /**
   * Counts memory that the request is about to take.
   *
   * @throws WeirException {@code transport.admission.queue_saturated} if there is no room
   */
  public void reserve(long bytes) {
    queue.reserve(this, bytes);
  }

  /**
   * Queues all payloads for a worker, once. Their bytes must be reserved already.
   *
   * @throws WeirException if the request is refused, and then none of it is processed
   */
  public void submit(List<? extends RequestPayload> all) {
    reserve((long) all.size() * PAYLOAD_OVERHEAD_BYTES);
    payloads = all;
    if (all.isEmpty()) {
      answer.complete(new Answer(0, 0, List.of(), List.of()));
    } else {
      queue.enqueue(this);
    }
  }

  /**
   * Completes by the deadline, also if nothing was submitted: with the answer, or with a {@link
   * WeirException} whose projection is the status to reply with. That may happen on a worker's
   * thread, so callbacks must not block.
   */
  public CompletableFuture<Answer> answer() {
    return answer;
  }

  /** Frees its memory, and withdraws it unless a worker has taken it. May be called again. */
  @Override
  public void close() {
    queue.close(this);
  }

  boolean isOverdue(long nowNanos) {
    return nowNanos - openedAtNanos >= timeout.toNanos();
  }

  void expire(boolean wasTaken) {
    fail(
        Errors.RESPONSE_TIMEOUT.because(
            "no outcome within "
                + timeout.toMillis()
                + (wasTaken ? " ms; the records may yet be written" : " ms; nothing was written")));
  }

  void fail(WeirException cause) {
    answer.completeExceptionally(cause);
  }

  /** The worker calls {@code onEnd} when the engine has finished with the batch. */
  PolledBatch toBatch(Lane lane, long firstOffset, long bytes, Consumer<Request> onEnd) {
    for (int i = 0; i < payloads.size(); i++) {
      payloads.get(i).place(lane, firstOffset + i);
    }
    return new PolledBatch(
        lane, payloads, firstOffset + payloads.size(), bytes, new AnswerCollector(onEnd));
  }

  /** Collects the rows and failures that the worker reports, on the worker's thread. */
  private final class AnswerCollector implements Caller {
    private final Consumer<Request> onEnd;
    private final List<byte[]> rows = new ArrayList<>();
    private final List<Answer.Failure> failures = new ArrayList<>();
    private final BitSet failedPayloads = new BitSet(0);
    private final Map<ErrorDescriptor, WeirException> failuresWithoutDetails = new HashMap<>();
    private long replyBytes;
    private long chargedBytes;

    AnswerCollector(Consumer<Request> onEnd) {
      this.onEnd = onEnd;
    }

    @Override
    public void returned(byte[] row) {
      if (tryToReserve(row.length + ROW_OVERHEAD_BYTES)) {
        rows.add(row);
      } else {
        failAsTooLarge();
      }
    }

    @Override
    public void failed(int payload, String stage, WeirException failure, boolean toOrigin) {
      boolean isFirst = !failedPayloads.get(payload);
      failedPayloads.set(payload);
      if (tryToReserve(FAILURE_BYTES)) {
        addFailure(payload, stage, failure.withoutCause(), toOrigin);
      } else if (toOrigin) {
        failAsTooLarge();
      } else if (isFirst) {
        // The error destination has the details, so the reply gives only the code.
        WeirException brief =
            failuresWithoutDetails.computeIfAbsent(
                failure.descriptor(), kind -> kind.because("too many have failed to say more"));
        addFailure(payload, stage, brief, false);
      }
    }

    @Override
    public void delivered(long written) {
      failures.sort(Comparator.comparingInt(Answer.Failure::index));
      onEnd.accept(Request.this);
      answer.complete(new Answer(payloads.size(), written, rows, failures));
    }

    @Override
    public void abandoned(WeirException cause) {
      onEnd.accept(Request.this);
      fail(cause);
    }

    @Override
    public boolean isWaiting() {
      return !answer.isDone();
    }

    private void addFailure(int payload, String stage, WeirException cause, boolean toOrigin) {
      failures.add(new Answer.Failure(payload, payloads.get(payload), stage, cause, toOrigin));
    }

    /** A reply counts against the same memory limit as the requests do. */
    private boolean tryToReserve(int bytes) {
      if (replyBytes + bytes > maxReplyBytes() || answer.isDone()) {
        return false;
      }
      replyBytes += bytes;
      if (replyBytes - chargedBytes >= CHARGE_STEP_BYTES) {
        queue.charge(Request.this, replyBytes - chargedBytes);
        chargedBytes = replyBytes;
      }
      return true;
    }

    private long maxReplyBytes() {
      return queue.limits().maxBytes();
    }

    private void failAsTooLarge() {
      rows.clear();
      failures.clear();
      queue.charge(Request.this, -chargedBytes);
      chargedBytes = 0;
      if (!answer.isDone()) {
        fail(
            Errors.REQUEST_TOO_LARGE.because(
                "the reply would be over " + maxReplyBytes() + " bytes"));
      }
    }
  }
}
