package dev.weir.api.report;

/**
 * What happened to the records that a stage has processed.
 *
 * @param passed reached the next stage; for a sink, were written
 * @param filtered were dropped on purpose: by a filter, as a tombstone, or because no route matched
 * @param emitted what a fan-out made of the records that it passed
 */
public record StageCounts(
    long passed, long filtered, long skipped, long sentToError, long emitted) {
  public static final StageCounts ZERO = new StageCounts(0, 0, 0, 0, 0);

  public long inputs() {
    return passed + filtered + skipped + sentToError;
  }

  public StageCounts plus(StageCounts other) {
    return new StageCounts(
        passed + other.passed,
        filtered + other.filtered,
        skipped + other.skipped,
        sentToError + other.sentToError,
        emitted + other.emitted);
  }
}
