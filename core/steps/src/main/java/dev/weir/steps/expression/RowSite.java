package dev.weir.steps.expression;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves the positions of the fields that generated code reads, once for each set of names. */
final class RowSite {
  private final NamesCache<int[]> cache;
  private @Nullable FieldNames names;
  private int @Nullable [] indexes;

  RowSite(List<FieldUse> fields) {
    this.cache = new NamesCache<>(fields.size(), rowNames -> resolve(fields, rowNames));
  }

  /** Returns an empty array if a name is ambiguous, so that only a record that reads it fails. */
  private static int[] resolve(List<FieldUse> fields, FieldNames rowNames) {
    try {
      return fields.stream().mapToInt(field -> field.findIn(rowNames)).toArray();
    } catch (WeirException _) {
      return new int[0];
    }
  }

  /** Returns the fields' indexes, or null if each must be read through its {@link FieldSite}. */
  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names.
  int @Nullable [] indexesIn(@Nullable Object container) {
    if (!(container instanceof Row row)) {
      return null;
    }
    if (row.names() != names) {
      bind(row.names());
    }
    return indexes;
  }

  static @Nullable Object valueAt(Object row, int index) {
    return index < 0 ? null : ((Row) row).valueAt(index);
  }

  private void bind(FieldNames rowNames) {
    int[] found = cache.get(rowNames);
    indexes = found.length == 0 ? null : found;
    names = rowNames;
  }
}
