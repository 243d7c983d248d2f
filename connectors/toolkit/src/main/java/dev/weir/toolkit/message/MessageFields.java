package dev.weir.toolkit.message;

import dev.weir.api.source.Change;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A message's key and headers, from the fields that a sink's {@code key} and {@code headers} name.
 * Each is read with {@link MessageField#bytesIn} or {@link MessageField#textIn}, as the protocol
 * needs, and a value that does not fit is a record error. For one thread at a time.
 */
public final class MessageFields {
  private final @Nullable MessageField key;
  private final Map<String, MessageField> headers = new LinkedHashMap<>();

  public MessageFields(@Nullable String keyField, Map<String, String> fieldsByHeader) {
    key = keyField == null ? null : new MessageField(keyField, "key");
    fieldsByHeader.forEach((name, field) -> headers.put(name, new MessageField(field, "headers")));
  }

  /** Throws at start if records of this type can never have one of the fields. */
  public void requireIn(Type.Struct type) {
    if (key != null) {
      key.requireIn(type);
    }
    headers.values().forEach(field -> field.requireIn(type));
  }

  /**
   * The row's key, or null if the sink has no {@code key} setting. A row that lacks the field is a
   * record error, unless it logs a truncate, which has no key.
   */
  public <T> @Nullable T keyOf(Row row, BiFunction<MessageField, Row, @Nullable T> read) {
    if (key == null) {
      return null;
    }
    T found = read.apply(key, row);
    return found == null && isTruncate(row) ? null : key.required(found);
  }

  private static boolean isTruncate(Row row) {
    return Change.Operation.TRUNCATE.toString().equals(row.get(Change.OPERATION_FIELD));
  }

  /** Gives the name and value of each header whose field is neither absent nor null. */
  public <T> void forEachHeader(
      Row row, BiFunction<MessageField, Row, @Nullable T> read, BiConsumer<String, T> action) {
    for (Map.Entry<String, MessageField> header : headers.entrySet()) {
      T value = read.apply(header.getValue(), row);
      if (value != null) {
        action.accept(header.getKey(), value);
      }
    }
  }
}
