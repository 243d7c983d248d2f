package dev.weir.binding.conversion;

import dev.weir.api.type.Row;
import java.time.Instant;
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

  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>(2));

  private PlainCopy() {}

  public static @Nullable Object of(@Nullable Object value) {
    return value == null ? null : new PlainCopy().copy(value);
  }

  private @Nullable Object copy(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (enclosing.size() >= MAX_DEPTH) {
      return CUT;
    }
    // Most values are of these classes, and tracking an object by identity is slow.
    if (value instanceof String
        || value instanceof Long
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof Instant) {
      return value;
    }
    if (!enclosing.add(value)) {
      return CUT;
    }
    try {
      ValueKind kind = ValueKind.of(value);
      return switch (kind) {
        case ROW, RECORD -> copyRow(value instanceof Row row ? row : RecordRows.of(value));
        case LIST -> ((Collection<?>) value).stream().map(this::copy).toList();
        case MAP -> copyMap((Map<?, ?>) value);
        case UNKNOWN ->
            value instanceof Optional<?> optional && optional.isPresent()
                ? copy(optional.get())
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

  private Row copyRow(Row row) {
    @Nullable Object[] values = new Object[row.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = copy(row.valueAt(i));
    }
    return Row.wrap(row.names(), values);
  }

  private Object copyMap(Map<?, ?> map) {
    Map<@Nullable Object, @Nullable Object> copied = new LinkedHashMap<>();
    map.forEach((key, value) -> copied.put(key == null ? "null" : copy(key), copy(value)));
    return Collections.unmodifiableMap(copied);
  }
}
