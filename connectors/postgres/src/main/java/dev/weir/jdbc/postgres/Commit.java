package dev.weir.jdbc.postgres;

import java.time.Instant;

/**
 * Identifies a transaction's commit. After a failover or a restore, another commit can have the
 * same LSN, but not also the same time.
 *
 * @param micros since {@link #SERVER_EPOCH}; 0 for {@link #noneSince}
 */
record Commit(long lsn, long micros) {
  static final Instant SERVER_EPOCH = Instant.parse("2000-01-01T00:00:00Z");

  /** A placeholder for a stream that began at this LSN and has not seen a commit yet. */
  static Commit noneSince(long lsn) {
    return new Commit(lsn, 0);
  }

  boolean exists() {
    return micros != 0;
  }
}
