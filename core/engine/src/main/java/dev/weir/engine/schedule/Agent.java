package dev.weir.engine.schedule;

/** The body of a thread's loop. One thread calls {@link #step} until the agent is done. */
public interface Agent {
  /**
   * Does a little work, and never throws.
   *
   * @return the nanoseconds for which there is nothing more to do, unless mail arrives
   */
  long step(long nowNanos);

  boolean isDone();

  Mailbox mailbox();
}
