package dev.weir.api.error;

/** What the engine does about a failure. */
public enum FailureClass {
  /** An outage. The operation is retried with backoff, and then recovery takes over. */
  RETRYABLE,
  /** A fault of one record. The stage's {@link ErrorPolicy} applies. */
  RECORD,
  /** The pipeline fails, and is not restarted. */
  FATAL
}
