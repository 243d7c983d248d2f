package dev.weir.api.error;

/**
 * Which versions of a failed record are kept. If the one asked for does not exist, the other is.
 */
public enum ErrorContent {
  /** The source's bytes and key. */
  ORIGINAL,
  /** The value at the failing stage. */
  CURRENT,
  BOTH
}
