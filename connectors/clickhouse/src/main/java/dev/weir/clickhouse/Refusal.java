package dev.weir.clickhouse;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.HttpFailures;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * What a reply that is no success means. The exception code decides. The server's words count only
 * where one code has two meanings.
 */
final class Refusal {
  static final int VIOLATED_CONSTRAINT = 469;

  private static final int INCORRECT_DATA = 117;
  private static final int MEMORY_LIMIT_EXCEEDED = 241;
  private static final int TOO_MANY_PARTS = 252;
  private static final int CONTENT_TOO_LARGE = 413;
  private static final Pattern ONE_QUERY_OUT_OF_MEMORY =
      Pattern.compile("Query memory limit exceeded|Memory limit \\(for query\\) exceeded");

  /** Anchored at the start of the reply, since a row that is quoted later may hold any words. */
  private static final Pattern NO_JSON_AS_TEXT =
      Pattern.compile("Code: 117\\. DB::\\w+: Invalid version for Object structure");

  private final Reply reply;
  private final int code;

  Refusal(Reply reply) {
    this.reply = reply;
    this.code = reply.exceptionCode();
  }

  /** The failure of a statement that carries no rows, so that nothing in it is bad data. */
  WeirException ofQuery() {
    ErrorDescriptor meaning = meaning();
    return describe(isAboutTheBlock(meaning) ? Errors.CONFIGURATION_INVALID : meaning);
  }

  /**
   * The outcome of an insert, or else its failure, thrown.
   *
   * @param hasViews asks the server whether the table feeds a materialized view
   */
  WriteResult ofInsert(Insert insert, TableDefinition table, BooleanSupplier hasViews) {
    if (NO_JSON_AS_TEXT.matcher(reply.text()).lookingAt()) {
      throw Errors.VERSION_UNSUPPORTED.because("a JSON column needs ClickHouse 24.10 or later");
    }
    ErrorDescriptor meaning = meaning();
    // A value that does not fit a typed path has the code that otherwise means a wrong block.
    if (code == INCORRECT_DATA && insert.hasJson()) {
      meaning = Errors.SINK_REJECTED;
    }
    // A row's values can hold these words too, so they count only if there is a view.
    boolean mayBeInView = reply.text().contains("while pushing to view") || !reply.whole();
    if (code != Reply.NO_CODE && mayBeInView && (table.forwards() || hasViews.getAsBoolean())) {
      // After an outage, the same block and token complete what is missing.
      throw describe(isOutage(meaning) && !isTooLarge() ? meaning : ClickHouseErrors.VIEW_FAILED);
    }
    if (Errors.SCHEMA_MISMATCH.equals(meaning)) {
      return new WriteResult.TableChanged(describe(Errors.SCHEMA_MISMATCH));
    }
    boolean hasBadRow = Errors.SINK_REJECTED.equals(meaning);
    boolean divisible = insert.rowCount() > 1;
    if (!hasBadRow && !(divisible && isTooLarge())) {
      throw describe(meaning);
    }
    if (divisible && table.forwards() && code != Reply.NO_CODE) {
      throw describe(ClickHouseErrors.PARTLY_WRITTEN);
    }
    return hasBadRow
        ? new WriteResult.SomeRowRejected(describe(Errors.SINK_REJECTED))
        : WriteResult.Split.inHalves(insert.rowCount());
  }

  private ErrorDescriptor meaning() {
    return switch (code) {
      case Reply.NO_CODE -> meaningOfStatus();
      case 6,
          26,
          27,
          38,
          41,
          69,
          72,
          153,
          349,
          376,
          395,
          407,
          441,
          VIOLATED_CONSTRAINT,
          675,
          676,
          691 ->
          Errors.SINK_REJECTED;
      case 16, 33, 44, 47, 53, 70, INCORRECT_DATA, 131 -> Errors.SCHEMA_MISMATCH;
      // The outcome is unknown: timeouts, and requests that are cut short or cancelled.
      case 159, 209 -> Errors.RESPONSE_TIMEOUT;
      case 3, 95, 96, 198, 210, 236, 394, 1000 -> Errors.CONNECTION_FAILED;
      // Keeper, other replicas and shards, and a quorum of them.
      case 225, 244, 254, 265, 279, 285, 286, 289, 297, 319, 369, 415, 416, 519, 999 ->
          Errors.CONNECTION_FAILED;
      // The operating system, object storage, and a table that is starting.
      case 425, 499, 500, 667, 733 -> Errors.CONNECTION_FAILED;
      // Quotas, limits, locks, read-only replicas, and an earlier attempt that is still running.
      case 173,
          201,
          202,
          203,
          216,
          MEMORY_LIMIT_EXCEEDED,
          242,
          243,
          TOO_MANY_PARTS,
          364,
          439,
          473,
          574,
          745,
          749,
          762 ->
          Errors.QUEUE_SATURATED;
      case 60, 81 -> Errors.NOT_FOUND;
      case 62, 115, 452 -> Errors.CONFIGURATION_INVALID;
      case 164, 497 -> Errors.PERMISSION_DENIED;
      case 192, 193, 194, 516 -> Errors.CREDENTIALS_INVALID;
      default -> Errors.RESPONSE_UNRECOGNISED;
    };
  }

  /** What a proxy, or some other kind of server, means. */
  private ErrorDescriptor meaningOfStatus() {
    return switch (reply.status()) {
      case 301, 302, 303, 307, 308, 401, 403, 407, 408, 429, 502, 503, 504 ->
          HttpFailures.ofStatus(reply.status()).descriptor();
      default -> Errors.RESPONSE_UNRECOGNISED;
    };
  }

  private boolean isTooLarge() {
    return switch (code) {
      case TOO_MANY_PARTS -> reply.text().contains("Too many partitions for single INSERT block");
      case MEMORY_LIMIT_EXCEEDED -> ONE_QUERY_OUT_OF_MEMORY.matcher(reply.text()).find();
      case Reply.NO_CODE -> reply.status() == CONTENT_TOO_LARGE;
      default -> false;
    };
  }

  private static boolean isAboutTheBlock(ErrorDescriptor meaning) {
    return Errors.SINK_REJECTED.equals(meaning) || Errors.SCHEMA_MISMATCH.equals(meaning);
  }

  private static boolean isOutage(ErrorDescriptor meaning) {
    return meaning.hint() == RecoveryHint.BACKOFF;
  }

  private WeirException describe(ErrorDescriptor meaning) {
    return meaning
        .because(summary())
        .with(ErrorField.SERVER_CODE, code == Reply.NO_CODE ? null : code)
        .with(ErrorField.MESSAGE, reply.text());
  }

  private String summary() {
    return code == Reply.NO_CODE
        ? "the server answered with HTTP status " + reply.status() + " and no acknowledgement"
        : "ClickHouse answered with exception code " + code;
  }
}
