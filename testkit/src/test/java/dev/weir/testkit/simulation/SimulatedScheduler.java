package dev.weir.testkit.simulation;

import dev.weir.engine.schedule.Agent;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Runs every agent and I/O call of one run on the caller's thread, in a seeded random order, on a
 * clock that jumps to the next thing that is due. Dropping it is a crash.
 */
final class SimulatedScheduler implements Scheduler {
  private static final long MILLISECOND = 1_000_000;

  private final RandomGenerator random;
  private final List<Task> tasks = new ArrayList<>();
  private long nowNanos;

  /** An agent, or a call that runs once. */
  private static final class Task {
    Agent agent;
    Runnable call;
    long dueNanos;
    boolean running;

    boolean isReady(long now) {
      return !running && (dueNanos <= now || (agent != null && !agent.mailbox().isEmpty()));
    }
  }

  SimulatedScheduler(RandomGenerator random) {
    this.random = random;
  }

  @Override
  public long nanoTime() {
    return ++nowNanos;
  }

  @Override
  public Instant now() {
    return Instant.EPOCH.plusNanos(nowNanos);
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public void start(String name, Agent agent) {
    Task task = new Task();
    task.agent = agent;
    tasks.add(task);
  }

  /** Most calls are quick, and a few take very long. */
  @Override
  public void execute(Runnable call) {
    Task task = new Task();
    task.call = call;
    task.dueNanos = nowNanos + random.nextLong(random.nextInt(25) == 0 ? 1_500 : 20) * MILLISECOND;
    tasks.add(task);
  }

  @Override
  public void await(Mailbox mailbox, long nanos) {
    long untilNanos = nowNanos + nanos;
    while (mailbox.isEmpty() && nowNanos < untilNanos) {
      runOne(untilNanos);
    }
  }

  @Override
  public void interruptOthers() {}

  /**
   * Runs one thing that is ready or, if nothing is, moves the clock on, at most to {@code
   * limitNanos}.
   */
  void runOne(long limitNanos) {
    List<Task> ready = tasks.stream().filter(task -> task.isReady(nowNanos)).toList();
    if (ready.isEmpty()) {
      nowNanos =
          tasks.stream()
              .filter(task -> !task.running)
              .mapToLong(task -> task.dueNanos)
              .reduce(limitNanos, Math::min);
      return;
    }
    Task task = ready.get(random.nextInt(ready.size()));
    nowNanos += random.nextLong(MILLISECOND);
    if (task.agent == null) {
      tasks.remove(task);
      task.call.run();
      return;
    }
    task.running = true;
    long idleNanos = task.agent.step(nanoTime());
    task.dueNanos = nowNanos + idleNanos;
    task.running = false;
    if (task.agent.isDone()) {
      tasks.remove(task);
    }
  }

  /** Moves the clock on, over a time in which nothing would have happened. */
  void skip(Duration time) {
    nowNanos += time.toNanos();
  }

  /** Of the calls under way at a crash, some have already reached their server. */
  void crash() {
    tasks.stream()
        .filter(task -> task.call != null && random.nextBoolean())
        .toList()
        .forEach(task -> task.call.run());
  }
}
