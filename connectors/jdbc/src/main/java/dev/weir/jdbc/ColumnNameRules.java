package dev.weir.jdbc;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.toolkit.text.Nearest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks the names of new columns, and resolves the {@code key} setting to columns. */
final class ColumnNameRules {
  /** An upsert names each column three times, and SQLite takes statements of up to 1 MB. */
  private static final int MAX_TOTAL_LENGTH = 100_000;

  private ColumnNameRules() {}

  /** Throws {@code error} unless the table can get a new column for each name. */
  static void requireStorable(
      List<String> names, TableLayout layout, Dialect dialect, ErrorDescriptor error) {
    if (layout.columns().size() + layout.generated().size() + names.size() > dialect.maxColumns()) {
      throw tooMany(error, "a table has at most " + dialect.maxColumns() + " columns");
    }
    List<String> taken = new ArrayList<>(layout.generated());
    taken.addAll(layout.names());
    if (!names.isEmpty() && lengthOf(taken) + lengthOf(names) > MAX_TOTAL_LENGTH) {
      throw tooMany(error, "the names of a table's columns have at most 100,000 characters in all");
    }
    Map<String, String> folded = new HashMap<>();
    taken.forEach(name -> folded.put(name.toLowerCase(Locale.ROOT), name));
    for (String name : names) {
      if (!dialect.isColumnName(name) || layout.generated().contains(name)) {
        throw error
            .because("the database allows no column of this name, or generates it")
            .with(
                ErrorField.REMEDY,
                "Rename or drop the field, which weir preview shows. If a CSV file has no header, set columns.")
            .withinKey(name);
      }
      String other = folded.put(name.toLowerCase(Locale.ROOT), name);
      if (other != null) {
        throw collision(error, name, other);
      }
    }
  }

  private static long lengthOf(List<String> names) {
    return names.stream().mapToLong(String::length).sum();
  }

  private static WeirException tooMany(ErrorDescriptor error, String limit) {
    return error
        .because(limit)
        .with(
            ErrorField.REMEDY,
            "If the keys are data, keep them in one field: select: { data: record }.");
  }

  static WeirException collision(ErrorDescriptor error, String name, String other) {
    return error
        .because("two spellings, which may be different fields, would share a column")
        .with(ErrorField.MESSAGE, name + " and " + other)
        .with(
            ErrorField.REMEDY,
            "Give each its own name in one step, as in rename: { e: kind, E: time }. If they are one field, rename it to the column's name.")
        .withinKey(name);
  }

  /** Returns the key's columns as they are spelled in {@code names}. */
  static List<String> resolveKey(List<String> key, List<String> names, boolean tableExists) {
    List<String> spelled = new ArrayList<>();
    for (String part : key) {
      List<String> matches = matches(part, names);
      if (matches.size() != 1) {
        throw Errors.CONFIGURATION_INVALID
            .because("there is no single writable column named " + part)
            .with(ErrorField.SETTING, "key")
            .with(
                ErrorField.REMEDY,
                tableExists ? Nearest.advice(part, names) : Nearest.fieldAdvice(part, names));
      }
      spelled.addAll(matches);
    }
    return spelled;
  }

  /** Returns the exact match if there is one, or else all the loose matches. */
  static List<String> matches(String wanted, List<String> names) {
    return names.contains(wanted)
        ? List.of(wanted)
        : IntStream.of(FieldNames.of(names).allBoundTo(wanted)).mapToObj(names::get).toList();
  }
}
