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
 * The connection of a source that answers requests: it admits them within limits, gives each whole
 * to one worker, and keeps their deadlines. A source's own connection adds the server, and passes
 * {@link #openReader}, {@link #setOutage} and {@link #close} on to this one. Thread-safe.
 */
public final class RequestQueue implements SourceConnection {
  private static final long SWEEP_MILLIS = 50;

  private final String stream;
  private final RequestLimits limits;
  private final Thread sweeper;

  // This object's lock guards these. No answer is completed while it is held.
  private final Set<Request> open = new HashSet<>();
  private final SequencedSet<Request> waiting = new LinkedHashSet<>();
  private final SequencedSet<LaneListener> idle = new LinkedHashSet<>();
  private long heldBytes;
  private @Nullable String refusal;

  /** {@code stream} names the lanes. Each reader has a lane whose name is never used again. */
  public RequestQueue(String stream, RequestLimits limits) {
    this.stream = stream;
    this.limits = limits;
    this.sweeper = Thread.ofPlatform().daemon().name("weir-deadlines").unstarted(this::sweep);
    sweeper.start();
  }

  /**
   * Admits a call, which the source must close.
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
    refuse(cause == null ? null : "the pipeline is recovering from an outage");
  }

  @Override
  public void stopAdmitting() {
    refuse("the pipeline is stopping");
  }

  /** Fails the requests that have no answer yet. */
  @Override
  public void close() {
    stopAdmitting();
    sweeper.interrupt();
    select(_ -> true).forEach(request -> request.fail(interrupted()));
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

  synchronized void charge(Request request, long bytes) {
    if (request.holders > 0) {
      request.heldBytes += bytes;
      heldBytes += bytes;
    }
  }

  void enqueue(Request request) {
    LaneListener worker;
    synchronized (this) {
      requireAvailable();
      if (request.closed || request.withdrawn) {
        return;
      }
      waiting.add(request);
      worker = idle.isEmpty() ? null : idle.removeLast();
    }
    if (worker != null) {
      worker.wake();
    }
  }

  synchronized void close(Request request) {
    if (!request.closed) {
      request.closed = true;
      waiting.remove(request);
      release(request);
    }
  }

  private synchronized void release(Request request) {
    if (--request.holders == 0) {
      open.remove(request);
      heldBytes -= request.heldBytes;
    }
  }

  private void requireAvailable() {
    if (refusal != null) {
      throw Errors.CONNECTION_FAILED.because(refusal);
    }
  }

  private void refuse(@Nullable String reason) {
    List<Request> refused = new ArrayList<>();
    synchronized (this) {
      refusal = reason;
      if (reason == null) {
        return;
      }
      refused.addAll(waiting);
      waiting.clear();
    }
    refused.forEach(request -> request.fail(Errors.CONNECTION_FAILED.because(reason)));
  }

  /** One thread that looks now and then costs less than a timer set and cancelled for each call. */
  private void sweep() {
    try {
      while (true) {
        TimeUnit.MILLISECONDS.sleep(SWEEP_MILLIS);
        long nowNanos = System.nanoTime();
        for (Request request : select(each -> each.isOverdue(nowNanos))) {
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
    request.withdrawn = true;
    return !request.taken;
  }

  private synchronized List<Request> select(Predicate<Request> wanted) {
    return open.stream().filter(each -> !each.answer().isDone()).filter(wanted).toList();
  }

  private static WeirException interrupted() {
    return Errors.CONNECTION_FAILED.because(
        "the pipeline stopped reading before the records were durable; some may be written");
  }

  private final class Reader implements SourceReader {
    private final Lane lane = new Lane(stream, UUID.randomUUID().toString());
    private final Set<Request> inHand = new HashSet<>();
    private final LaneListener listener;
    private long nextOffset;

    Reader(LaneListener listener) {
      this.listener = listener;
    }

    /** Never waits: the listener wakes the worker, which must also hear from its sinks. */
    @Override
    public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
      boolean isWanted = wanted.test(lane);
      Request request;
      long bytes;
      synchronized (RequestQueue.this) {
        if (isWanted && waiting.isEmpty()) {
          idle.add(listener);
          return null;
        }
        idle.remove(listener);
        if (!isWanted) {
          return null;
        }
        request = waiting.removeFirst();
        request.taken = true;
        request.holders++;
        bytes = request.heldBytes;
      }
      inHand.add(request);
      PolledBatch batch = request.toBatch(lane, nextOffset, bytes, this::letGo);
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
        idle.remove(listener);
      }
      for (Request request : List.copyOf(inHand)) {
        letGo(request);
        request.fail(interrupted());
      }
    }

    private void letGo(Request request) {
      if (inHand.remove(request)) {
        release(request);
      }
    }
  }
}
