package dev.weir.api.source;

/**
 * What a source tells those who send it records. With any but {@link #NONE} the pipeline runs as a
 * service: no batch lingers, no error limit applies, stages default to {@code to_error}, and
 * nothing that a caller sends stops it.
 */
public enum Replies {
  /** Nothing: the source pulls, and commits positions. */
  NONE,
  /** What became of each request. Every polled batch is one request, and has a {@link Caller}. */
  OUTCOMES,
  /** Also the records of {@code respond}, and the errors of {@code origin}. */
  RECORDS
}
