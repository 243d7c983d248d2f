package dev.weir.api.error;

/** What a stage does with a record that fails in it. */
public enum ErrorPolicy {
  /** Drops the record and counts it, without making an error record. */
  SKIP,
  /** Hands the record to the pipeline's error destination. */
  TO_ERROR,
  /** Stops the pipeline. Nothing is committed past the record. */
  FAIL
}
