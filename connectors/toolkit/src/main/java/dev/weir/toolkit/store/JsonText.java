package dev.weir.toolkit.store;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;

/** Parses JSON into rows, for a store that cannot depend on the JSON format. Thread-safe. */
public interface JsonText {
  /** Throws a {@link WeirException} for anything but one object. */
  Row parse(byte[] object);
}
