package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.HttpCall;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A read-only query that finds the rows of an insert that violate the table's {@code CHECK}
 * constraints. The rows are sent as external data, and the query computes the other columns as the
 * insert would.
 */
final class ConstraintSearch {
  private static final String BATCH = "weir_batch";
  private static final String ROW = "weir_row";
  private static final String CONSTRAINT = "CONSTRAINT ";
  private static final String CHECK = "CHECK ";

  /** Keeps the reply small. Further rows are found when the rest is sent. */
  private static final int MAX_ROWS_FOUND = 250_000;

  private final String boundary = UUID.randomUUID().toString();
  private final List<Check> checks;
  private final List<Insert.Column> sent = new ArrayList<>();
  private final List<String> computed = new ArrayList<>();
  private final int rowCount;

  record Check(String name, String expression) {}

  /** {@code description} has the rows of {@code DESCRIBE}: name, type, default kind and value. */
  ConstraintSearch(Insert insert, List<Check> checks, List<List<String>> description) {
    this.checks = checks;
    this.rowCount = insert.rowCount();
    sent.add(rowNumbers(rowCount));
    String expressions =
        Stream.concat(
                checks.stream().map(Check::expression), description.stream().map(row -> row.get(3)))
            .collect(joining(" "));
    for (List<String> column : description) {
      if (expressions.contains(column.get(0))) {
        addColumn(column.get(0), column.get(1), column.get(3), insert);
      }
    }
  }

  /** The constraints in a {@code CREATE TABLE} statement as the server spells it. */
  static List<Check> checksIn(String statement) {
    return SqlExpression.parse(statement).arguments().stream()
        .filter(element -> element.startsWith(CONSTRAINT))
        .map(element -> SqlExpression.labelled(element.substring(CONSTRAINT.length())))
        .filter(named -> named.rest().startsWith(CHECK))
        .map(
            named ->
                new Check(String.valueOf(named.label()), named.rest().substring(CHECK.length())))
        .toList();
  }

  /**
   * A check that passes if the table has no row with the same sorting key. The inner condition lets
   * the server use its index. All key columns must be sent, because a computed one would shadow the
   * table's.
   */
  static Check keyIsNew(String sortingKey, String quotedTable) {
    return new Check(
        "key",
        "(%1$s) NOT IN (SELECT %1$s FROM %2$s WHERE (%1$s) IN (SELECT %1$s FROM %3$s))"
            .formatted(sortingKey, quotedTable, BATCH));
  }

  /** Selects the index of each failing row, and of its first check that is false or null. */
  String query() {
    StringJoiner firstFailed = new StringJoiner(", ", "multiIf(", ", '')");
    for (int i = 0; i < checks.size(); i++) {
      firstFailed.add("ifNull((%s), 0) = 0, '%s'".formatted(checks.get(i).expression, i));
    }
    return (computed.isEmpty() ? "" : "WITH " + String.join(", ", computed))
        + " SELECT toString(%s), %s AS weir_check FROM %s WHERE weir_check != '' LIMIT %s"
            .formatted(ROW, firstFailed, BATCH, MAX_ROWS_FOUND);
  }

  Map<String, String> externalData() {
    String structure =
        sent.stream()
            .map(column -> SqlQuoting.identifier(column.name()) + " " + column.type())
            .collect(joining(", "));
    return Map.of(BATCH + "_format", "Native", BATCH + "_structure", structure);
  }

  Map<Integer, WeirException> failuresOf(List<List<String>> found) {
    Map<Integer, WeirException> failures = new HashMap<>();
    for (List<String> row : found) {
      Check check = checks.get(Integer.parseInt(row.get(1)));
      failures.put(
          Integer.valueOf(row.get(0)),
          Errors.SINK_REJECTED
              .because("the row violates the constraint " + check.name)
              .with(ErrorField.SERVER_CODE, ExceptionCode.VIOLATED_CONSTRAINT.number)
              .with(ErrorField.MESSAGE, CHECK + check.expression));
    }
    return failures;
  }

  void addTo(HttpCall call) {
    call.body("multipart/form-data; boundary=" + boundary, this::writeMultipart);
  }

  private void writeMultipart(OutputStream out) throws IOException {
    String disposition = "form-data; name=\"%s\"; filename=\"%1$s\"".formatted(BATCH);
    out.write(
        ("--" + boundary + "\r\nContent-Disposition: " + disposition + "\r\n\r\n").getBytes(UTF_8));
    new Insert(sent, rowCount).writeNative(out);
    out.write(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
  }

  private void addColumn(String name, String type, String defaultExpression, Insert insert) {
    String otherwise =
        defaultExpression.isEmpty()
            ? "defaultValueOfTypeName(" + SqlQuoting.literal(type) + ")"
            : cast(defaultExpression, type);
    Insert.Column given = insert.column(name);
    if (given == null) {
      // A missing array of a Nested would need the length of its siblings. Leaving it out makes the
      // query fail instead.
      if (!name.contains(".")) {
        computed.add(otherwise + " AS " + SqlQuoting.identifier(name));
      }
    } else if (Insert.nullsMeanAbsent(given, type)) {
      String alias = "weir_" + sent.size();
      sent.add(new Insert.Column(alias, given.type(), given.data()));
      computed.add(
          cast("ifNull(" + alias + ", " + otherwise + ")", type)
              + " AS "
              + SqlQuoting.identifier(name));
    } else {
      sent.add(given);
    }
  }

  private static String cast(String expression, String type) {
    return "CAST((" + expression + "), " + SqlQuoting.literal(type) + ")";
  }

  private static Insert.Column rowNumbers(int count) {
    ColumnBuffer numbers = new ColumnBuffer();
    IntStream.range(0, count).forEach(row -> numbers.putInteger(row, 4));
    ColumnData data =
        FixedWidthColumn.dataOf(numbers.seal(), 4, (chunk, at) -> chunk.unsignedAt(at, 4));
    return new Insert.Column(ROW, "UInt32", data);
  }
}
