package dev.weir.api.sink;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a table takes a change stream. Changes come as ordinary rows, so they are batched, retried
 * and split like any others, one write at a time and in order. A row replaces that of its key,
 * unless it has the field {@link #deleted()}: then it holds no more than the key, and every other
 * column must be optional. A truncate comes alone, through {@link Replica#truncate}.
 */
public sealed interface ChangeLayout {
  /** A name for {@link #deleted()} where that is no real column. */
  String DELETED = "$deleted";

  /** The field that only a delete has: true if its column is a bool, and else 1. */
  String deleted();

  /** Where the rows of a source's table go. The engine lets no two tables share a target. */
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

  /** An open table that stands for any number of targets, and takes whatever key they have. */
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
