package dev.weir.engine.schedule;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Real time and real threads. Only the first agent's thread keeps the JVM alive. */
public final class ThreadScheduler implements Scheduler {
  private static final long IO_THREAD_IDLE_SECONDS = 5;

  private static final String IDLE_NAME = "weir-io";
  private static final RandomGenerator RANDOM = new SecureRandom();

  /** Shared by all runs, since starting a thread takes longer than most of the calls. */
  private static final Executor IO_THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IO_THREAD_IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform()
              .daemon()
              .name(IDLE_NAME)
              .inheritInheritableThreadLocals(false)
              .factory());

  private final long originNanos = System.nanoTime();
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final AtomicBoolean anyStarted = new AtomicBoolean();
  private final String threadPrefix;
  private final String ioThreadName;

  /**
   * The threads now working for this run. The lock keeps an interrupt from reaching one that has
   * gone on to another run.
   */
  private final Set<Thread> busy = new HashSet<>();

  public ThreadScheduler(String pipeline) {
    threadPrefix = "weir-" + pipeline + "-";
    ioThreadName = threadPrefix + "io";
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
    return RANDOM;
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
    IO_THREADS.execute(() -> onIoThread(call));
  }

  @Override
  public void await(Mailbox mailbox, long nanos) {
    // Clears the interrupt, since the blocking call that it was meant for has returned.
    Thread.interrupted();
    mailbox.await(nanos);
  }

  @Override
  public void interruptOthers() {
    synchronized (busy) {
      for (Thread thread : busy) {
        if (!thread.equals(Thread.currentThread())) {
          thread.interrupt();
        }
      }
    }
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

  private void onIoThread(Runnable call) {
    Thread thread = Thread.currentThread();
    thread.setName(ioThreadName);
    thread.setContextClassLoader(loader);
    try {
      interruptibly(call);
    } finally {
      thread.setContextClassLoader(null);
      thread.setName(IDLE_NAME);
    }
  }

  private void interruptibly(Runnable work) {
    synchronized (busy) {
      busy.add(Thread.currentThread());
    }
    try {
      work.run();
    } finally {
      synchronized (busy) {
        busy.remove(Thread.currentThread());
      }
    }
  }
}
