package dev.weir.simulation;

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
  private final Instant start;
  private final List<Task> tasks = new ArrayList<>();
  private Runnable afterStepInWait = () -> {};
  private long nowNanos;

  /** An agent, or a call that runs once. */
  private static final class Task {
    final Agent agent;
    long dueNanos;
    boolean running;

    Task(Agent agent, long dueNanos) {
      this.agent = agent;
      this.dueNanos = dueNanos;
    }
  }

  private record Call(Runnable work, Mailbox mailbox) implements Agent {
    @Override
    public long step(long nowNanos) {
      work.run();
      return 0;
    }

    @Override
    public boolean isDone() {
      return true;
    }
  }

  SimulatedScheduler(RandomGenerator random, Instant start) {
    this.random = random;
    this.start = start;
  }

  @Override
  public long nanoTime() {
    return ++nowNanos;
  }

  @Override
  public Instant now() {
    return start.plusNanos(nowNanos);
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public void start(String name, Agent agent) {
    tasks.add(new Task(agent, 0));
  }

  /** Most calls are quick, and a few take long. */
  @Override
  public void execute(Runnable call) {
    long millis = random.nextLong(random.nextInt(25) == 0 ? 600 : 20);
    tasks.add(new Task(new Call(call, new Mailbox()), nowNanos + millis * MILLISECOND));
  }

  @Override
  public void await(Mailbox mailbox, long nanos) {
    long untilNanos = nowNanos + nanos;
    while (mailbox.isEmpty() && nowNanos < untilNanos) {
      runOne(untilNanos);
      afterStepInWait.run();
    }
  }

  /** Sets what runs after each other task while an agent waits in the middle of its step. */
  void afterStepInWait(Runnable action) {
    afterStepInWait = action;
  }

  @Override
  public void interruptOthers() {}

  /** Runs one thing that is ready or, if nothing is, moves the clock on, at most to the limit. */
  void runOne(long limitNanos) {
    Task chosen = null;
    int ready = 0;
    long nextNanos = limitNanos;
    for (Task task : tasks) {
      if (!task.running) {
        nextNanos = Math.min(nextNanos, task.dueNanos);
        boolean isReady = task.dueNanos <= nowNanos || !task.agent.mailbox().isEmpty();
        chosen = isReady && random.nextInt(++ready) == 0 ? task : chosen;
      }
    }
    if (chosen == null) {
      nowNanos = nextNanos;
    } else {
      run(chosen);
    }
  }

  /** Moves the clock on, over a time in which nothing would have happened. */
  void skip(Duration time) {
    nowNanos += time.toNanos();
  }

  /** Of the calls that are running when a process ends, some have already reached their server. */
  void end() {
    for (Task task : List.copyOf(tasks)) {
      if (task.agent instanceof Call && random.nextBoolean()) {
        run(task);
      }
    }
  }

  private void run(Task task) {
    nowNanos += random.nextLong(MILLISECOND);
    task.running = true;
    long idleNanos = task.agent.step(nanoTime());
    task.dueNanos = nowNanos + idleNanos;
    task.running = false;
    if (task.agent.isDone()) {
      tasks.remove(task);
    }
  }
}
