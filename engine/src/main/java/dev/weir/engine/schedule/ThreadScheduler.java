package dev.weir.engine.schedule;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;

/** Real time and real threads. Only the first agent's thread keeps the JVM alive. */
public final class ThreadScheduler implements Scheduler {
  private static final long IO_THREAD_IDLE_SECONDS = 5;

  private final long originNanos = System.nanoTime();
  private final RandomGenerator random = new SecureRandom();
  private final Set<Thread> busy = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean anyStarted = new AtomicBoolean();
  private final String threadPrefix;
  private final Executor ioThreads;

  public ThreadScheduler(String pipeline) {
    threadPrefix = "weir-" + pipeline + "-";
    ioThreads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IO_THREAD_IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().daemon().name(threadPrefix + "io-", 0).factory());
  }

  @Override
  public long nanoTime() {
    return System.nanoTime() - originNanos;
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public void start(String name, Agent agent) {
    Thread.ofPlatform()
        .name(threadPrefix + name)
        .daemon(anyStarted.getAndSet(true))
        .start(() -> interruptibly(() -> loop(agent)));
  }

  @Override
  public void execute(Runnable call) {
    ioThreads.execute(() -> interruptibly(call));
  }

  @Override
  public void await(Mailbox mailbox, long nanos) {
    // An interrupt has done its work once the call that it was meant for has returned.
    Thread.interrupted();
    mailbox.await(nanos);
  }

  @Override
  public void interruptOthers() {
    busy.stream()
        .filter(thread -> !thread.equals(Thread.currentThread()))
        .forEach(Thread::interrupt);
  }

  private void loop(Agent agent) {
    long idleNanos = 0;
    while (!agent.isDone()) {
      if (idleNanos > 0) {
        await(agent.mailbox(), idleNanos);
      }
      idleNanos = agent.step(nanoTime());
    }
  }

  private void interruptibly(Runnable work) {
    busy.add(Thread.currentThread());
    try {
      work.run();
    } finally {
      busy.remove(Thread.currentThread());
    }
  }
}
