package dev.weir.steps.expression;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One place where an expression reads a field. It remembers where the last row had it. */
final class FieldSite {
  private final Node.Select select;
  private final String path;
  private final NamesCache<Integer> places;
  private @Nullable FieldNames names;
  private int index;

  FieldSite(Node.Select select) {
    this.select = select;
    this.path = select.path();
    this.places = new NamesCache<>(1, select.use()::findIn);
  }

  String path() {
    return path;
  }

  /** A struct's absent field is null; a map's missing key is an error, as in CEL. */
  @Nullable Object get(@Nullable Object container) {
    if (container instanceof Row row) {
      return RowSite.valueAt(row, indexIn(row.names()));
    }
    return getFromMap(container);
  }

  boolean isIn(@Nullable Object container) {
    if (container instanceof Row row) {
      return indexIn(row.names()) >= 0;
    }
    return container != null && asMap(container).containsKey(select.name());
  }

  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names.
  private int indexIn(FieldNames offered) {
    if (offered != names) {
      bind(offered);
    }
    return index;
  }

  private void bind(FieldNames offered) {
    index = places.get(offered);
    names = offered;
  }

  private @Nullable Object getFromMap(@Nullable Object container) {
    Map<?, ?> map = asMap(container);
    Object value = map.get(select.name());
    if (value == null && !map.containsKey(select.name())) {
      throw Failures.noKey(path);
    }
    return value;
  }

  private Map<?, ?> asMap(@Nullable Object container) {
    if (container instanceof Map<?, ?> map) {
      return map;
    }
    throw Failures.expected("a struct or a map", container, select.operand().path());
  }
}
