package dev.weir.clickhouse;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.ChangeLayout;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two columns by which a {@code ReplacingMergeTree} applies changes. */
record ReplacingColumns(String version, String deleted) {
  private static final Pattern ENGINE = Pattern.compile("\\w*ReplacingMergeTree\\(.*?\\)(?= |$)");

  /** Returns null unless the table is a {@code ReplacingMergeTree} with both columns. */
  static @Nullable ReplacingColumns of(TableDefinition table) {
    Matcher engine = ENGINE.matcher(table.engineSettings());
    if (!engine.lookingAt()) {
      return null;
    }
    // Skips the string arguments, which a replicated table has first.
    List<String> columns =
        SqlExpression.parse(engine.group()).arguments().stream()
            .filter(argument -> !argument.startsWith("'"))
            .map(SqlQuoting::unquote)
            .toList();
    return columns.size() == 2 ? new ReplacingColumns(columns.get(0), columns.get(1)) : null;
  }

  /** Checks the table, given the columns of its {@code ORDER BY} and {@code PARTITION BY}. */
  ChangeLayout layout(TableDefinition table, List<String> sorting, List<String> partitioning) {
    if (!sorting.containsAll(partitioning)) {
      throw Errors.SCHEMA_MISMATCH.because(
          "PARTITION BY uses a column outside the key, so a row's versions would never merge");
    }
    if (!table.typeOf(version).matches("U?Int(64|128|256)")) {
      throw Errors.SCHEMA_MISMATCH.because("the version column must be a UInt64").within(version);
    }
    return new ChangeLayout.ByColumns(sorting, deleted, version);
  }
}
