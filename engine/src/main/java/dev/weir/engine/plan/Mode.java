package dev.weir.engine.plan;

/** What a run is for. */
public enum Mode {
  RUN,
  /** Reads the source without committing, or joining its group. */
  PREVIEW,
  /** Connects and binds, and then ends. Nothing is read, made or changed. */
  CHECK
}
