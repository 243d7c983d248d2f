package dev.weir.simulation;

/** The faults that can be injected, each with its probability at a write, a record or a step. */
enum Fault {
  WRITE_FAILS(12, false),
  REPLY_LOST(10, false),
  SINK_OUTAGE(30, false),
  SERVER_ASKS_TO_WAIT(40, false),
  REPLICA_DOWN(8, false),
  BLOCK_TOO_LARGE(15, false),
  TABLE_ALTERED(30, false),
  TABLE_UNREADABLE(200, false),
  SCHEMA_PENDING(30, false),
  REGISTRY_DOWN(50, false),
  STAGE_SLOW(4, false),
  REVOKE(100, false),
  STOP(500, false),
  COMMIT_DEFERRED(100, false),
  LOSE(150, true),
  POLL_FAILS(300, true),
  COMMIT_FAILS(200, true),
  LOOKUP_DOWN(25, true),
  BUG(25, true),
  DISK_FULL(100, true),
  ANSWERS_UNRECOGNISED(80, true),
  DRAIN_TOO_SHORT(3, true),
  CRASH(150, true),
  /** Between two of the writes with which a replay stores its outcomes. */
  CRASH_WHILE_RECORDING(4, true);

  final int oneIn;

  /** Whether the manual says that duplicates may follow. */
  final boolean allowsDuplicates;

  Fault(int oneIn, boolean allowsDuplicates) {
    this.oneIn = oneIn;
    this.allowsDuplicates = allowsDuplicates;
  }
}
