package dev.weir.clickhouse;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes that the ClickHouse sink adds to the catalog. */
public final class ClickHouseErrors implements ErrorCatalog {
  @Cause(
      "A view's query threw on the inserted rows. Searching for the bad row could write the"
          + " others twice, so the pipeline stops.")
  public static final ErrorDescriptor VIEW_FAILED =
      new ErrorDescriptor(
          "clickhouse.view.failed",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "A materialized view failed, and its source table may already hold the batch",
          "Fix the view; the server's query log has its error. The next run sends the rows again.");

  @Cause(
      "A block with a bad row, or one that is too large, went through a Distributed table."
          + " Splitting it could write rows twice, so the pipeline stops.")
  public static final ErrorDescriptor PARTLY_WRITTEN =
      new ErrorDescriptor(
          "clickhouse.insert.partial",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "One shard of a Distributed table refused its rows, and others may already hold theirs",
          "Write to the shards' own tables with shards and shard_by, so that bad rows go alone.");
}
