package dev.weir.api.sink;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a table applies a change stream. Changes arrive as ordinary rows, so they are batched,
 * retried and split like any others, in order and one write at a time. A row replaces the stored
 * row with its key. A row that has the field {@link #deleted()} deletes that row instead. It holds
 * only the key, so every other column must be optional. A truncate arrives separately, through
 * {@link Replica#truncate}.
 */
public sealed interface ChangeLayout {
  /** The name to use for {@link #deleted()} if the table has no real column for it. */
  String DELETED = "$deleted";

  /** The field that only a delete has: true if its column is a bool, and otherwise 1. */
  String deleted();

  /** The target of a source table. The engine refuses two tables with one target. */
  String targetOf(String sourceTable);

  /**
   * One table, whose key is the source's.
   *
   * @param key the columns that identify a row
   * @param version a column for the change's version, if the table wants it
   */
  record ByColumns(List<String> key, String deleted, @Nullable String version)
      implements ChangeLayout {
    @Override
    public String targetOf(String sourceTable) {
      return "";
    }
  }

  /** An open table that represents any number of targets, each with its own key. */
  record ByTarget(UnaryOperator<String> targets) implements ChangeLayout {
    /** The field that names a row's target. */
    public static final String TARGET = "$target";

    /** The field that holds a row's key, as a row. That is empty if its table has no key. */
    public static final String KEY = "$key";

    @Override
    public String deleted() {
      return DELETED;
    }

    @Override
    public String targetOf(String sourceTable) {
      return targets.apply(sourceTable);
    }
  }
}
