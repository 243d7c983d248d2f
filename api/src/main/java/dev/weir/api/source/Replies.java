package dev.weir.api.source;

/**
 * What a source returns to the clients that send it records. With any value but {@link #NONE} the
 * pipeline runs as a service: batches do not linger, no error limit applies, stages default to
 * {@code to_error}, and no request can stop it.
 */
public enum Replies {
  /** Nothing: the source pulls, and commits positions. */
  NONE,
  /** The outcome of each request. Every polled batch is one request, and has a {@link Caller}. */
  OUTCOMES,
  /** Also the records of {@code respond}, and the errors of {@code origin}. */
  RECORDS
}
