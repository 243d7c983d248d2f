package dev.weir.engine.plan;

/** What a run is for. */
public enum Mode {
  RUN,
  /** Reads the source without committing, or joining its group. */
  PREVIEW,
  /** Connects and binds, and then ends. Nothing is read, made or changed. */
  CHECK,
  /** Sends stored error records again, from a {@link ReplaySource}. */
  REPLAY,
  /** A replay that connects to its sinks only as a check does. */
  DRY_REPLAY;

  /** Whether sinks must make and change nothing. */
  public boolean leavesSinksAlone() {
    return this == CHECK || this == DRY_REPLAY;
  }
}
