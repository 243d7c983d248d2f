package dev.weir.api.tuning;

/** Which versions of a failed record are kept. If one does not exist, the other is kept. */
public enum ErrorContent {
  /** The source's bytes and key. */
  ORIGINAL,
  /** The value at the failing stage. */
  CURRENT,
  BOTH
}
