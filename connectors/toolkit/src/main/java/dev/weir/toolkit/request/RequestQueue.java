package dev.weir.toolkit.request;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The connection of a source that answers requests. The source's server {@linkplain #open opens} a
 * {@link Request} for each call. The queue limits the number and the memory of the open requests,
 * gives each to one worker as one batch, and fails those whose deadline passes. Thread-safe.
 */
public final class RequestQueue implements SourceConnection {
  private static final long DEADLINE_CHECK_MILLIS = 50;

  private final String stream;
  private final RequestLimits limits;
  private final Thread deadlineThread;
  private volatile Runnable stopServer = () -> {};

  // This object's lock guards these. No answer is completed while it is held.
  private final Set<Request> open = new HashSet<>();
  private final SequencedSet<Request> waiting = new LinkedHashSet<>();
  private final SequencedSet<LaneListener> idleReaders = new LinkedHashSet<>();
  private long heldBytes;
  private @Nullable String unavailableReason;

  /** Each reader has its own lane, named by {@code stream} and a random id. */
  public RequestQueue(String stream, RequestLimits limits) {
    this.stream = stream;
    this.limits = limits;
    this.deadlineThread =
        Thread.ofPlatform().daemon().name("weir-deadlines").unstarted(this::expireOverdueRequests);
    deadlineThread.start();
  }

  /** Sets what stops the source's server. It runs once every open request has its answer. */
  public void onClose(Runnable action) {
    stopServer = action;
  }

  /**
   * Admits a call. The source must close the request.
   *
   * @throws WeirException {@code transport.connection.failed} while the pipeline is recovering or
   *     stopping, and {@code transport.admission.queue_saturated} if it is full
   */
  public synchronized Request open(Duration timeout) {
    requireAvailable();
    if (open.size() >= limits.maxRequests()) {
      throw Errors.QUEUE_SATURATED.because(limits.maxRequests() + " requests are under way");
    }
    Request request = new Request(this, timeout);
    open.add(request);
    return request;
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    return new Reader(listener);
  }

  /** Callers learn that there is an outage, but not its cause, which names servers and tables. */
  @Override
  public void setOutage(@Nullable WeirException cause) {
    setUnavailable(cause == null ? null : "the pipeline is recovering from an outage");
  }

  @Override
  public void stopAdmitting() {
    setUnavailable("the pipeline is stopping");
  }

  /** Fails the requests that have no answer yet, and stops the server. */
  @Override
  public void close() {
    stopAdmitting();
    deadlineThread.interrupt();
    unanswered(_ -> true).forEach(request -> request.fail(interrupted()));
    stopServer.run();
  }

  RequestLimits limits() {
    return limits;
  }

  synchronized void reserve(Request request, long bytes) {
    if (heldBytes + bytes > limits.maxBytes() && heldBytes > request.heldBytes) {
      throw Errors.QUEUE_SATURATED.because("the requests under way have taken all the memory");
    }
    charge(request, bytes);
  }

  /** Counts memory without checking the limit. */
  synchronized void charge(Request request, long bytes) {
    if (request.references > 0) {
      request.heldBytes += bytes;
      heldBytes += bytes;
    }
  }

  void enqueue(Request request) {
    LaneListener worker;
    synchronized (this) {
      requireAvailable();
      if (request.isClosed || request.isWithdrawn) {
        return;
      }
      waiting.add(request);
      worker = idleReaders.isEmpty() ? null : idleReaders.removeLast();
    }
    if (worker != null) {
      worker.wake();
    }
  }

  synchronized void close(Request request) {
    if (!request.isClosed) {
      request.isClosed = true;
      waiting.remove(request);
      release(request);
    }
  }

  private synchronized void release(Request request) {
    if (--request.references == 0) {
      open.remove(request);
      heldBytes -= request.heldBytes;
    }
  }

  private void requireAvailable() {
    if (unavailableReason != null) {
      throw Errors.CONNECTION_FAILED.because(unavailableReason);
    }
  }

  /** Fails the waiting requests and refuses new ones, or admits again if {@code reason} is null. */
  private void setUnavailable(@Nullable String reason) {
    List<Request> refused = new ArrayList<>();
    synchronized (this) {
      unavailableReason = reason;
      if (reason == null) {
        return;
      }
      refused.addAll(waiting);
      waiting.clear();
    }
    refused.forEach(request -> request.fail(Errors.CONNECTION_FAILED.because(reason)));
  }

  /** Checking all requests periodically costs less than setting a timer for each. */
  private void expireOverdueRequests() {
    try {
      while (true) {
        TimeUnit.MILLISECONDS.sleep(DEADLINE_CHECK_MILLIS);
        long nowNanos = System.nanoTime();
        for (Request request : unanswered(each -> each.isOverdue(nowNanos))) {
          request.expire(!withdraw(request));
        }
      }
    } catch (InterruptedException _) {
      // The queue is closed.
    }
  }

  /** Makes sure that no worker takes the request from now on, and returns whether none has. */
  private synchronized boolean withdraw(Request request) {
    waiting.remove(request);
    request.isWithdrawn = true;
    return !request.isTaken;
  }

  private synchronized List<Request> unanswered(Predicate<Request> wanted) {
    return open.stream().filter(each -> !each.answer().isDone()).filter(wanted).toList();
  }

  private static WeirException interrupted() {
    return Errors.CONNECTION_FAILED.because(
        "the pipeline stopped reading before the records were durable; some may be written");
  }

  private final class Reader implements SourceReader {
    private final Lane lane = new Lane(stream, UUID.randomUUID().toString());
    private final Set<Request> inFlight = new HashSet<>();
    private final LaneListener listener;
    private long nextOffset;

    Reader(LaneListener listener) {
      this.listener = listener;
    }

    /** Never blocks, since the worker must also serve its sinks. A new request wakes the worker. */
    @Override
    public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
      boolean isWanted = wanted.test(lane);
      Request request;
      long bytes;
      synchronized (RequestQueue.this) {
        if (isWanted && waiting.isEmpty()) {
          idleReaders.add(listener);
          return null;
        }
        idleReaders.remove(listener);
        if (!isWanted) {
          return null;
        }
        request = waiting.removeFirst();
        request.isTaken = true;
        request.references++;
        bytes = request.heldBytes;
      }
      inFlight.add(request);
      PolledBatch batch = request.toBatch(lane, nextOffset, bytes, this::finish);
      nextOffset = batch.nextOffset();
      return batch;
    }

    /** There is nothing to store: a caller that has had no answer sends again. */
    @Override
    public boolean commit(Map<Lane, Long> nextOffsets) {
      return true;
    }

    @Override
    public boolean isExhausted() {
      return false;
    }

    @Override
    public void close() {
      synchronized (RequestQueue.this) {
        idleReaders.remove(listener);
      }
      for (Request request : List.copyOf(inFlight)) {
        finish(request);
        request.fail(interrupted());
      }
    }

    private void finish(Request request) {
      if (inFlight.remove(request)) {
        release(request);
      }
    }
  }
}
