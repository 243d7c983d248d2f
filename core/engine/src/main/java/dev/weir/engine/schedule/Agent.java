package dev.weir.engine.schedule;

/** A loop, as a step that one thread calls again and again. */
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
