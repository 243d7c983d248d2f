package dev.weir.toolkit.store;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import org.jspecify.annotations.Nullable;

/** JSON, for a store that has no library for it. Thread-safe. */
public interface JsonText {
  /** Any plain value, as UTF-8. */
  byte[] write(@Nullable Object value);

  /** Throws a {@link WeirException} for anything but one object. */
  Row parse(byte[] object);
}
