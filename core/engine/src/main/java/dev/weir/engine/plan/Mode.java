package dev.weir.engine.plan;

/** The purpose of a run. */
public enum Mode {
  RUN,
  /** Reads the source without committing, or joining its group. */
  PREVIEW,
  /** Connects and binds, and then ends. Nothing is read, created or changed. */
  CHECK,
  /** Sends stored error records again, from a {@code ReplaySource}. */
  REPLAY,
  /** A replay that connects to its sinks only as a check does. */
  DRY_REPLAY;

  /** True if the sinks must create and change nothing. */
  public boolean leavesSinksAlone() {
    return this == CHECK || this == DRY_REPLAY;
  }
}
