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
  /** Roughly what the objects around a payload's bytes take, here and in the engine. */
  private static final int PAYLOAD_OVERHEAD_BYTES = 160;

  private static final int FAILURE_BYTES = 1024;

  /** The header of a returned row's array, and its place in the list. */
  private static final int ROW_OVERHEAD_BYTES = 24;

  private static final int CHARGE_STEP_BYTES = 16 << 10;

  private final RequestQueue queue;
  private final Duration timeout;
  private final long openedAtNanos = System.nanoTime();
  private final CompletableFuture<Answer> answer = new CompletableFuture<>();
  private List<? extends RequestPayload> payloads = List.of();

  // The queue's lock guards these.
  long heldBytes;
  boolean taken;
  boolean withdrawn;

  /** The source, and a worker while it has the request. Its memory is free once neither is left. */
  int holders = 1;

  boolean closed;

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
   * Hands over all payloads, once. Their bytes are reserved already.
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
   * thread, so what depends on it must not block.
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

  /** {@code onEnd} is told, on the worker's thread, when the engine is done with the batch. */
  PolledBatch toBatch(Lane lane, long firstOffset, long bytes, Consumer<Request> onEnd) {
    for (int i = 0; i < payloads.size(); i++) {
      payloads.get(i).place(lane, firstOffset + i);
    }
    return new PolledBatch(lane, payloads, firstOffset + payloads.size(), bytes, new Notes(onEnd));
  }

  /** What the worker has said so far. */
  private final class Notes implements Caller {
    private final Consumer<Request> onEnd;
    private final List<byte[]> rows = new ArrayList<>();
    private final List<Answer.Failure> failures = new ArrayList<>();
    private final BitSet failedPayloads = new BitSet(0);
    private final Map<ErrorDescriptor, WeirException> briefs = new HashMap<>();
    private long replyBytes;
    private long chargedBytes;

    Notes(Consumer<Request> onEnd) {
      this.onEnd = onEnd;
    }

    @Override
    public void returned(byte[] row) {
      if (hasRoomFor(row.length + ROW_OVERHEAD_BYTES)) {
        rows.add(row);
      } else {
        outgrown();
      }
    }

    @Override
    public void failed(int payload, String stage, WeirException failure, boolean toOrigin) {
      boolean isFirst = !failedPayloads.get(payload);
      failedPayloads.set(payload);
      if (hasRoomFor(FAILURE_BYTES)) {
        note(payload, stage, failure.withoutCause(), toOrigin);
      } else if (toOrigin) {
        outgrown();
      } else if (isFirst) {
        // The error destination has the details, so the code will do.
        WeirException brief =
            briefs.computeIfAbsent(
                failure.descriptor(), kind -> kind.because("too many have failed to say more"));
        note(payload, stage, brief, false);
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

    private void note(int payload, String stage, WeirException cause, boolean toOrigin) {
      failures.add(new Answer.Failure(payload, payloads.get(payload), stage, cause, toOrigin));
    }

    /** What a reply takes is missing for the requests that are yet to come. */
    private boolean hasRoomFor(int bytes) {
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

    private void outgrown() {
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
