package dev.weir.engine.schedule;

import java.time.Instant;
import java.util.random.RandomGenerator;

/** The clock, the random numbers and the threads of one run. Thread-safe. */
public interface Scheduler {
  /** Nanoseconds since about the start of the run, so that times compare as plain numbers. */
  long nanoTime();

  Instant now();

  RandomGenerator random();

  /** Steps an agent on a thread of its own until it is done. */
  void start(String name, Agent agent);

  /** Runs a blocking call on an I/O thread. */
  void execute(Runnable call);

  /** Lets the mailbox's owner wait, in the middle of a step, for mail or at most this long. */
  void await(Mailbox mailbox, long nanos);

  /** Interrupts the other agents and the running calls, once the run has given up on them. */
  void interruptOthers();
}
