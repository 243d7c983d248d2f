package dev.weir.steps.expression;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of which generated code reads several fields. One look at its names places them all. */
final class RowSite {
  private final NamesCache<int[]> known;
  private @Nullable FieldNames names;
  private int @Nullable [] places;

  RowSite(List<FieldUse> fields) {
    this.known = new NamesCache<>(fields.size(), offered -> place(fields, offered));
  }

  /** Empty if a name is ambiguous: that fails only the records whose evaluation reaches it. */
  private static int[] place(List<FieldUse> fields, FieldNames offered) {
    try {
      return fields.stream().mapToInt(field -> field.findIn(offered)).toArray();
    } catch (WeirException _) {
      return new int[0];
    }
  }

  /** Where the fields are, or null if each must be read through its {@link FieldSite}. */
  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names.
  int @Nullable [] placesIn(@Nullable Object container) {
    if (!(container instanceof Row row)) {
      return null;
    }
    if (row.names() != names) {
      bind(row.names());
    }
    return places;
  }

  static @Nullable Object valueAt(Object row, int place) {
    return place < 0 ? null : ((Row) row).valueAt(place);
  }

  private void bind(FieldNames offered) {
    int[] found = known.get(offered);
    places = found.length == 0 ? null : found;
    names = offered;
  }
}
