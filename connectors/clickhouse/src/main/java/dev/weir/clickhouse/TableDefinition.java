package dev.weir.clickhouse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A table as a server describes it.
 *
 * @param columns those that an insert may fill
 * @param engineSettings the full {@code ENGINE} clause
 */
record TableDefinition(List<Entry> columns, String engine, String engineSettings) {
  private static final int DESCRIBING_COLUMNS = 4;
  private static final Set<String> COMPUTED = Set.of("MATERIALIZED", "ALIAS");

  record Entry(String name, String type, boolean hasDefault) {}

  /** Reads the rows of {@code DESCRIBE}: name, type, kind of default, default expression. */
  static TableDefinition of(List<List<String>> description, String engine, String engineSettings) {
    List<Entry> columns = new ArrayList<>();
    for (List<String> row : description) {
      if (row.size() < DESCRIBING_COLUMNS) {
        throw ClickHouseReply.notClickHouse();
      }
      if (!COMPUTED.contains(row.get(2))) {
        boolean hasDefault = !row.get(3).isEmpty() && !row.get(3).equals("NULL");
        columns.add(new Entry(row.get(0), row.get(1), hasDefault));
      }
    }
    return new TableDefinition(List.copyOf(columns), engine, engineSettings);
  }

  /** A column's type, or an empty string if no insertable column has this name. */
  String typeOf(String name) {
    return columns.stream()
        .filter(entry -> entry.name.equals(name))
        .map(Entry::type)
        .findAny()
        .orElse("");
  }

  /** Whether the table forwards rows to several servers, so that an insert can fail in part. */
  boolean isDistributed() {
    return engine.equals("Distributed");
  }

  /** Whether the table stores a resent block twice, despite its deduplication token. */
  boolean ignoresTokens() {
    if (!engine.endsWith("MergeTree")) {
      return !isDistributed();
    }
    boolean replicated = engine.startsWith("Replicated") || engine.startsWith("Shared");
    return replicated
        ? hasSetting("replicated_deduplication_window = 0")
        : !hasSetting("non_replicated_deduplication_window = '?[1-9]");
  }

  private boolean hasSetting(String setting) {
    return Pattern.compile("\\b" + setting).matcher(engineSettings).find();
  }
}
