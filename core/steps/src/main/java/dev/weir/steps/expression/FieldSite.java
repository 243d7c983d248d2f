package dev.weir.steps.expression;

import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field, and caches its index for each set of field names. It is also the evaluator of a
 * bare field name, which needs no generated class.
 */
final class FieldSite extends Evaluator {
  private final Expr.Select select;

  private final NamesCache<Integer> indexes;

  FieldSite(Expr.Select select) {
    this.select = select;

    this.indexes = new NamesCache<>(1, select.use()::findIn);
  }

  @Override
  public @Nullable Object evaluate(Row row) {
    return get(row);
  }

  @Override
  public boolean test(Row row) {
    return Failures.requireBool(get(row), select.path());
  }

  /** A struct's absent field is null; a map's missing key is an error, as in CEL. */
  @Nullable Object get(@Nullable Object container) {
    if (container instanceof Row row) {
      return RowSite.valueAt(row, indexes.get(row.names()));
    }
    return getFromMap(container);
  }

  boolean isIn(@Nullable Object container) {
    if (container instanceof Row row) {
      return indexes.get(row.names()) >= 0;
    }
    return container != null && asMap(container).containsKey(select.name());
  }

  private @Nullable Object getFromMap(@Nullable Object container) {
    Map<?, ?> map = asMap(container);
    Object value = map.get(select.name());
    if (value == null && !map.containsKey(select.name())) {
      throw Failures.noKey(select.path());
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
