package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.HttpReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ClickHouse's reply to a statement. */
record ClickHouseReply(HttpReply http) {
  /** The {@link #exceptionCode()} of a reply that has none, such as a proxy's. */
  static final int NO_CODE = -1;

  private static final String CODE_HEADER = "X-ClickHouse-Exception-Code";

  private static final Pattern HEADER_CODE = Pattern.compile("(\\d{1,9})");
  private static final Pattern BODY_CODE = Pattern.compile("Code: (\\d{1,9})\\. DB::");

  boolean isSuccess() {
    return http.status() == 200 && http.header(CODE_HEADER) == null && !http.isTruncated();
  }

  boolean acknowledgesInsert() {
    return isSuccess() && http.body().length == 0;
  }

  /** The code is in a header, or only in the body if the headers had already been sent. */
  int exceptionCode() {
    String header = http.header(CODE_HEADER);
    Matcher code = header == null ? BODY_CODE.matcher(text()) : HEADER_CODE.matcher(header);
    return code.find() ? Integer.parseInt(code.group(1)) : NO_CODE;
  }

  /** The body as text. An error message may quote rows. */
  String text() {
    return http.text();
  }

  /** The rows of a {@code RowBinaryWithNames} result whose columns are all strings. */
  List<List<String>> rows() {
    byte[] body = http.body();
    Chunk data = new Chunk(body, body.length, null);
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
}
