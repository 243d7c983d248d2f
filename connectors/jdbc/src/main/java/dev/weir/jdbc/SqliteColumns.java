package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a SQLite table's columns, and derives what each accepts from its declared type. */
final class SqliteColumns {
  // A primary key without an index is the rowid, which SQLite fills in.
  private static final String COLUMNS =
      """
      SELECT name, type, "notnull", dflt_value IS NOT NULL AS has_default,
             pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS row_id,
             (SELECT strict FROM pragma_table_list(?1)) AS strict, hidden AS "generated"
      FROM pragma_table_xinfo(?1) ORDER BY cid
      """;

  private static final Pattern DECIMAL =
      Pattern.compile(
          "(?:DECIMAL|NUMERIC)\\s*(?:\\(\\s*(\\d{1,4})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\))?");

  private static final int MAX_NUMBER_LENGTH = 1_000;

  private SqliteColumns() {}

  static TableLayout of(Connection connection, String table, Type.Struct records)
      throws SQLException {
    TableLayout layout =
        TableLayout.query(connection, COLUMNS, table, true, row -> columnOf(row, records));
    return layout.columns().isEmpty() ? TableLayout.MISSING : layout;
  }

  private static JdbcColumn columnOf(ResultSet row, Type.Struct records) throws SQLException {
    String declared = row.getString("type").toUpperCase(Locale.ROOT);
    SqliteAffinity affinity =
        row.getBoolean("strict") && declared.equals("ANY")
            ? SqliteAffinity.NONE
            : affinityOf(declared);
    Type type = affinity == SqliteAffinity.NUMERIC ? numericTypeOf(declared) : Type.ANY;
    boolean nullable = !row.getBoolean("notnull") || row.getBoolean("row_id");
    boolean hasDefault = row.getBoolean("has_default") || row.getBoolean("row_id");

    String name = row.getString("name");
    boolean takesBooleans = type.equals(Type.INT64) && mayBeBoolean(name, records);
    Field field =
        new Field(name, takesBooleans ? Type.ANY : type, nullable, nullable || hasDefault);
    return new JdbcColumn(
        field,
        declared,
        hasDefault,
        takesBooleans ? SqliteColumns::toInteger : affinity::toParameter);
  }

  private static boolean mayBeBoolean(String column, Type.Struct records) {
    return records.fields().stream()
        .filter(field -> Field.bindingName(field.name()).equals(Field.bindingName(column)))
        .map(field -> field.type().equals(Type.BOOL) || field.type().equals(Type.ANY))
        .reduce(Boolean::logicalOr)
        .orElse(records.open());
  }

  /** Converts a value for an INTEGER column, which in SQLite also holds booleans. */
  private static Object toInteger(Object value) {
    if (value instanceof Long || value instanceof Boolean) {
      return SqliteAffinity.NUMERIC.toParameter(value);
    }
    String text = value instanceof Number || value instanceof String ? value.toString() : "";
    try {
      return new BigDecimal(text.length() <= MAX_NUMBER_LENGTH ? text : "").longValueExact();
    } catch (NumberFormatException | ArithmeticException _) {
      throw Errors.VALUE_INVALID
          .because("the value is neither a whole number of 64 bits nor a boolean")
          .with(ErrorField.VALUE, value);
    }
  }

  /** Applies SQLite's rules for affinity, in their order. */
  private static SqliteAffinity affinityOf(String declared) {
    if (declared.contains("INT")) {
      return SqliteAffinity.NUMERIC;
    }
    if (containsAny(declared, "CHAR", "CLOB", "TEXT")) {
      return SqliteAffinity.TEXT;
    }
    return declared.isEmpty() || declared.contains("BLOB")
        ? SqliteAffinity.NONE
        : SqliteAffinity.NUMERIC;
  }

  /** Names such as DATETIME and JSON mean nothing to SQLite, so such a column accepts any value. */
  private static Type numericTypeOf(String declared) {
    if (declared.contains("INT")) {
      return Type.INT64;
    }
    if (containsAny(declared, "REAL", "FLOA", "DOUB")) {
      return Type.FLOAT64;
    }
    if (declared.startsWith("BOOL")) {
      return Type.BOOL;
    }
    Matcher decimal = DECIMAL.matcher(declared);
    return decimal.matches() ? new Type.Decimal(number(decimal, 1), number(decimal, 2)) : Type.ANY;
  }

  private static int number(Matcher match, int group) {
    return match.group(group) == null ? 0 : Integer.parseInt(match.group(group));
  }

  private static boolean containsAny(String text, String... parts) {
    return Stream.of(parts).anyMatch(text::contains);
  }
}
