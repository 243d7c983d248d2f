package dev.weir.engine;

import dev.weir.engine.schedule.Agent;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Runs agents and I/O calls on the test's thread, with a clock that only the test moves. */
public final class FakeScheduler implements Scheduler {
  private final RandomGenerator random = new Random(1);
  private final List<Agent> agents = new ArrayList<>();
  private final Deque<Runnable> calls = new ArrayDeque<>();
  private long nowNanos;

  public void advance(Duration time) {
    nowNanos += time.toNanos();
  }

  /** Runs the I/O calls that are waiting. */
  public void runCalls() {
    while (!calls.isEmpty()) {
      calls.removeFirst().run();
    }
  }

  /** Steps every agent once, runs their I/O calls, and lets a millisecond pass. */
  public void step() {
    for (Agent agent : List.copyOf(agents)) {
      if (!agent.isDone()) {
        agent.step(nowNanos);
      }
    }
    runCalls();
    advance(Duration.ofMillis(1));
  }

  @Override
  public long nanoTime() {
    return nowNanos;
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
    agents.add(agent);
  }

  @Override
  public void execute(Runnable call) {
    calls.addLast(call);
  }

  @Override
  public void await(Mailbox mailbox, long nanos) {
    throw new AssertionError("No test waits in the middle of a step");
  }

  @Override
  public void interruptOthers() {}
}
