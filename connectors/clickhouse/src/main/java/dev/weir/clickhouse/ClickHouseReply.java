package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.HttpReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * ClickHouse's reply to a statement. A failure is classified by its exception code. The message
 * text is used only where one code has two meanings.
 *
 * @param code the exception code, or {@link #NO_CODE} in a success or a proxy's reply
 */
record ClickHouseReply(HttpReply http, int code) {
  private static final int NO_CODE = -1;

  private static final String CODE_HEADER = "X-ClickHouse-Exception-Code";

  private static final Pattern HEADER_CODE = Pattern.compile("(\\d{1,9})");
  private static final Pattern BODY_CODE = Pattern.compile("Code: (\\d{1,9})\\. DB::");

  private static final int CONTENT_TOO_LARGE = 413;
  private static final Pattern ONE_QUERY_OUT_OF_MEMORY =
      Pattern.compile("Query memory limit exceeded|Memory limit \\(for query\\) exceeded");

  /** Matched only at the start of the reply, because a quoted row may contain any text. */
  private static final Pattern NO_JSON_AS_TEXT =
      Pattern.compile("Code: 117\\. DB::\\w+: Invalid version for Object structure");

  ClickHouseReply(HttpReply http) {
    this(http, exceptionCodeOf(http));
  }

  private boolean isSuccess() {
    return http.status() == 200 && http.header(CODE_HEADER) == null && !http.isTruncated();
  }

  boolean acknowledgesInsert() {
    return isSuccess() && http.body().length == 0;
  }

  /** The code is in a header, or only in the body if the headers had already been sent. */
  private static int exceptionCodeOf(HttpReply http) {
    String header = http.header(CODE_HEADER);
    Matcher code = header == null ? BODY_CODE.matcher(http.text()) : HEADER_CODE.matcher(header);
    return code.find() ? Integer.parseInt(code.group(1)) : NO_CODE;
  }

  /** The rows of a {@code RowBinaryWithNames} result whose columns are all strings. */
  List<List<String>> rows() {
    byte[] body = http.body();
    Chunk data = Chunk.of(body);
    List<List<String>> rows = new ArrayList<>();
    try {
      int columnCount = Objects.checkIndex(data.varintAt(0) - 1, body.length) + 1;
      int at = data.endOfVarint(0);
      while (at < body.length) {
        List<String> row = new ArrayList<>();
        for (int i = 0; i < columnCount; i++) {
          int end = data.endOfString(at);
          Objects.checkFromToIndex(at + 1, end, body.length);
          row.add(new String(data.stringAt(at), UTF_8));
          at = end;
        }
        rows.add(row);
      }
      return rows.subList(1, rows.size());
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw notClickHouse();
    }
  }

  static WeirException notClickHouse() {
    return Errors.CONNECTION_FAILED.because("the answer does not come from ClickHouse");
  }

  ClickHouseReply orThrow() {
    if (!isSuccess()) {
      throw queryFailure();
    }
    return this;
  }

  /** Classifies the failure of a statement that inserts no rows, which is never a record error. */
  WeirException queryFailure() {
    ErrorDescriptor descriptor = descriptor();
    boolean blamesBlock =
        Errors.SINK_REJECTED.equals(descriptor) || Errors.SCHEMA_MISMATCH.equals(descriptor);
    return failure(blamesBlock ? Errors.CONFIGURATION_INVALID : descriptor);
  }

  /**
   * Returns what the engine should do with a failed insert, or throws if the rows and the table are
   * not the cause.
   *
   * @param hasViews asks the server whether the table feeds a materialized view
   */
  WriteResult insertFailure(Insert insert, TableDefinition table, BooleanSupplier hasViews) {
    if (NO_JSON_AS_TEXT.matcher(http.text()).lookingAt()) {
      throw Errors.VERSION_UNSUPPORTED.because("a JSON column needs ClickHouse 24.10 or later");
    }
    ErrorDescriptor descriptor = descriptor();
    // This code usually means a malformed block, but also a bad value in a typed JSON path.
    if (code == ExceptionCode.INCORRECT_DATA.number && insert.hasJson()) {
      descriptor = Errors.SINK_REJECTED;
    }
    // A quoted row could contain this text too, so it counts only if the table may have a view.
    boolean mayBeInView = http.text().contains("while pushing to view") || http.isTruncated();
    if (code != NO_CODE && mayBeInView && (table.isDistributed() || hasViews.getAsBoolean())) {
      // After an outage, resending the block with the same token fills in what is missing.
      boolean isOutage = descriptor.hint() == RecoveryHint.BACKOFF && !isTooLarge();
      throw failure(isOutage ? descriptor : ClickHouseErrors.VIEW_FAILED);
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
    return switch (http.status()) {
      case 301, 302, 303, 307, 308, 401, 403, 407, 408, 429, 502, 503, 504 ->
          http.failure().descriptor();
      default -> Errors.RESPONSE_UNRECOGNISED;
    };
  }

  private boolean isTooLarge() {
    if (code == ExceptionCode.TOO_MANY_PARTS.number) {
      return http.text().contains("Too many partitions for single INSERT block");
    }
    if (code == ExceptionCode.MEMORY_LIMIT_EXCEEDED.number) {
      return ONE_QUERY_OUT_OF_MEMORY.matcher(http.text()).find();
    }
    return code == NO_CODE && http.status() == CONTENT_TOO_LARGE;
  }

  private WeirException failure(ErrorDescriptor descriptor) {
    String summary =
        code == NO_CODE
            ? "the server answered with HTTP status " + http.status() + " and no acknowledgement"
            : "ClickHouse answered with exception code " + code;
    return descriptor
        .because(summary)
        .with(ErrorField.SERVER_CODE, code == NO_CODE ? null : code)
        .with(ErrorField.MESSAGE, http.text());
  }
}
