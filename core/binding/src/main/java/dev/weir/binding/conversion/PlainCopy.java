package dev.weir.binding.conversion;

import dev.weir.api.type.Row;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies any object into plain values, for people to read. Unlike a conversion, it never fails. */
public final class PlainCopy {
  private static final int MAX_DEPTH = 100;
  private static final String CUT = "...";

  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());

  private PlainCopy() {}

  public static @Nullable Object of(@Nullable Object value) {
    return value == null ? null : new PlainCopy().take(value);
  }

  private Object take(Object value) {
    if (enclosing.size() >= MAX_DEPTH || !enclosing.add(value)) {
      return CUT;
    }
    try {
      ValueKind kind = ValueKind.of(value);
      return switch (kind) {
        case ROW -> takeRow((Row) value);
        case RECORD -> takeRow(RecordRows.of(value));
        case LIST -> takeList((Collection<?>) value);
        case MAP -> takeMap((Map<?, ?>) value);
        case UNKNOWN ->
            value instanceof Optional<?> optional && optional.isPresent()
                ? take(optional.get())
                : Objects.requireNonNull(value.toString());
        default -> kind.toPlain(value);
      };
    } catch (Throwable _) {
      // A user's accessor or toString failed, but the error record must still be stored.
      return "<" + value.getClass().getName() + ">";
    } finally {
      enclosing.remove(value);
    }
  }

  private @Nullable Object takeOrNull(@Nullable Object value) {
    return value == null ? null : take(value);
  }

  private Row takeRow(Row row) {
    return Row.wrap(row.names(), takeAll(row.values()));
  }

  private Object takeList(Collection<?> elements) {
    @Nullable Object[] taken = takeAll(elements);
    return FixedList.wrap(taken, taken.length);
  }

  private @Nullable Object[] takeAll(Collection<?> values) {
    @Nullable Object[] taken = new Object[values.size()];
    int size = 0;
    for (Object value : values) {
      taken[size++] = takeOrNull(value);
    }
    return taken;
  }

  private Object takeMap(Map<?, ?> map) {
    Map<Object, @Nullable Object> taken = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = entry.getKey();
      taken.put(key == null ? "null" : take(key), takeOrNull(entry.getValue()));
    }
    return Collections.unmodifiableMap(taken);
  }
}
