package dev.weir.acceptance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A steady load of up to 100 orders a second, sent from a thread of its own. */
public final class OrderFeed implements AutoCloseable {
  public static final int ORDERS_AT_ONCE = 10;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
  private final AtomicLong sent = new AtomicLong();
  private final Future<?> sending;

  /**
   * @param store returns once the server has stored each order exactly once, and waits out any
   *     outage
   */
  public OrderFeed(Consumer<List<Order>> store) {
    sending = timer.scheduleWithFixedDelay(() -> send(store), 0, 100, MILLISECONDS);
  }

  /** Stops, and returns all that was sent. */
  public List<Order> finish() {
    timer.close();
    if (sending.state() == Future.State.FAILED) {
      throw new IllegalStateException("The feed broke off", sending.exceptionNow());
    }
    return Order.first(sent.get());
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void send(Consumer<List<Order>> store) {
    long first = sent.get();
    store.accept(LongStream.range(first, first + ORDERS_AT_ONCE).mapToObj(Order::new).toList());
    sent.addAndGet(ORDERS_AT_ONCE);
  }
}
