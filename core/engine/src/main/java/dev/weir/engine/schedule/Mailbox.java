package dev.weir.engine.schedule;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tasks for one agent's thread. Anyone may post; it is unbounded, so a post never waits. */
public final class Mailbox {
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Thread waiter;

  public void post(Runnable task) {
    tasks.add(task);
    LockSupport.unpark(waiter);
  }

  /** Runs what has been posted. If a task throws, the later ones stay for the next call. */
  public void runTasks() {
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
  }

  public boolean isEmpty() {
    return tasks.isEmpty();
  }

  void await(long nanos) {
    waiter = Thread.currentThread();
    if (tasks.isEmpty()) {
      LockSupport.parkNanos(this, nanos);
    }
    waiter = null;
  }
}
