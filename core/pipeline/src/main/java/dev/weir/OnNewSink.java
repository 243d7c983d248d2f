package dev.weir;

/** What a run does if it has a sink that lacks what earlier runs have delivered. */
public enum OnNewSink {
  /** Stops before anything is read. */
  FAIL,
  /** Reads from the start, so that the other sinks get everything again too. */
  START_OVER,
  /** Resumes from the checkpoint, so that the new sink gets only later records. */
  CONTINUE
}
