package dev.weir.jdbc.postgres;

/**
 * A transaction's commit. After a failover or a restore, another can have the same position in the
 * log, but not the same time too.
 *
 * @param micros since the server's epoch; 0 for {@link #noneSince}
 */
record Commit(long lsn, long micros) {
  /** A placeholder: reading began at this position, and has met no commit yet. */
  static Commit noneSince(long lsn) {
    return new Commit(lsn, 0);
  }

  boolean exists() {
    return micros != 0;
  }
}
