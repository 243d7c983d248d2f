package dev.weir.toolkit.store;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueJson;
import org.jspecify.annotations.Nullable;

/** JSON, for a store that has no library for it. Thread-safe. */
public interface JsonText {
  /** Any plain value, as UTF-8. */
  default byte[] write(@Nullable Object value) {
    return ValueJson.bytes(value);
  }

  /** Throws a {@link WeirException} for anything but one object. */
  Row parse(byte[] object);
}
