package dev.weir.clickhouse;

import static dev.weir.clickhouse.ClickHouseReply.NO_CODE;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Classifies a reply that is not a success, by its exception code. The message text is used only
 * where one code has two meanings.
 */
record ErrorReply(ClickHouseReply reply, int code) {
  private static final int CONTENT_TOO_LARGE = 413;
  private static final Pattern ONE_QUERY_OUT_OF_MEMORY =
      Pattern.compile("Query memory limit exceeded|Memory limit \\(for query\\) exceeded");

  /** Matched only at the start of the reply, because a quoted row may contain any text. */
  private static final Pattern NO_JSON_AS_TEXT =
      Pattern.compile("Code: 117\\. DB::\\w+: Invalid version for Object structure");

  ErrorReply(ClickHouseReply reply) {
    this(reply, reply.exceptionCode());
  }

  /** Classifies the failure of a statement that inserts no rows, which is never a record error. */
  WeirException ofQuery() {
    ErrorDescriptor descriptor = descriptor();
    return failure(blamesRowsOrColumns(descriptor) ? Errors.CONFIGURATION_INVALID : descriptor);
  }

  /**
   * Returns what the engine should do with a failed insert, or throws if the rows and the table are
   * not the cause.
   *
   * @param hasViews asks the server whether the table feeds a materialized view
   */
  WriteResult ofInsert(Insert insert, TableDefinition table, BooleanSupplier hasViews) {
    if (NO_JSON_AS_TEXT.matcher(reply.text()).lookingAt()) {
      throw Errors.VERSION_UNSUPPORTED.because("a JSON column needs ClickHouse 24.10 or later");
    }
    ErrorDescriptor descriptor = descriptor();
    // This code usually means a malformed block, but also a bad value in a typed JSON path.
    if (code == ExceptionCode.INCORRECT_DATA.number && insert.hasJson()) {
      descriptor = Errors.SINK_REJECTED;
    }
    // A quoted row could contain this text too, so it counts only if the table may have a view.
    boolean mayBeInView =
        reply.text().contains("while pushing to view") || reply.http().isTruncated();
    if (code != NO_CODE && mayBeInView && (table.isDistributed() || hasViews.getAsBoolean())) {
      // After an outage, resending the block with the same token fills in what is missing.
      throw failure(
          isOutage(descriptor) && !isTooLarge() ? descriptor : ClickHouseErrors.VIEW_FAILED);
    }
    if (Errors.SCHEMA_MISMATCH.equals(descriptor)) {
      return new WriteResult.TableChanged(failure(Errors.SCHEMA_MISMATCH));
    }
    boolean hasBadRow = Errors.SINK_REJECTED.equals(descriptor);
    boolean canSplit = insert.rowCount() > 1;
    if (!hasBadRow && !(canSplit && isTooLarge())) {
      throw failure(descriptor);
    }
    if (canSplit && table.isDistributed() && code != NO_CODE) {
      throw failure(ClickHouseErrors.PARTLY_WRITTEN);
    }
    return hasBadRow
        ? new WriteResult.SomeRowRejected(failure(Errors.SINK_REJECTED))
        : WriteResult.Split.inHalves(insert.rowCount());
  }

  private ErrorDescriptor descriptor() {
    if (code != NO_CODE) {
      return ExceptionCode.descriptorOf(code);
    }
    // The reply comes from a proxy, or from some other kind of server.
    return switch (reply.http().status()) {
      case 301, 302, 303, 307, 308, 401, 403, 407, 408, 429, 502, 503, 504 ->
          reply.http().failure().descriptor();
      default -> Errors.RESPONSE_UNRECOGNISED;
    };
  }

  private boolean isTooLarge() {
    if (code == ExceptionCode.TOO_MANY_PARTS.number) {
      return reply.text().contains("Too many partitions for single INSERT block");
    }
    if (code == ExceptionCode.MEMORY_LIMIT_EXCEEDED.number) {
      return ONE_QUERY_OUT_OF_MEMORY.matcher(reply.text()).find();
    }
    return code == NO_CODE && reply.http().status() == CONTENT_TOO_LARGE;
  }

  private static boolean blamesRowsOrColumns(ErrorDescriptor descriptor) {
    return Errors.SINK_REJECTED.equals(descriptor) || Errors.SCHEMA_MISMATCH.equals(descriptor);
  }

  private static boolean isOutage(ErrorDescriptor descriptor) {
    return descriptor.hint() == RecoveryHint.BACKOFF;
  }

  private WeirException failure(ErrorDescriptor descriptor) {
    return descriptor
        .because(summary())
        .with(ErrorField.SERVER_CODE, code == NO_CODE ? null : code)
        .with(ErrorField.MESSAGE, reply.text());
  }

  private String summary() {
    int status = reply.http().status();
    return code == NO_CODE
        ? "the server answered with HTTP status " + status + " and no acknowledgement"
        : "ClickHouse answered with exception code " + code;
  }
}
