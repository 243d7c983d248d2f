package dev.weir.api.error;

/** What may help before the next attempt. */
public enum RecoveryHint {
  NEVER,
  BACKOFF,
  REFRESH_ROUTE,
  REFRESH_LEADER,
  REFRESH_CREDENTIALS,
  OPERATOR_ACTION;

  public boolean isRetryable() {
    return this != NEVER && this != OPERATOR_ACTION;
  }

  /** Whether, in a pipeline that has never run, this is a wrong setting rather than an outage. */
  public boolean isFatalAtFirstStart() {
    return this == REFRESH_ROUTE || this == REFRESH_CREDENTIALS;
  }
}
