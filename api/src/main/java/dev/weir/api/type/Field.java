package dev.weir.api.type;

import java.util.Locale;

/**
 * A field of a struct, or a column of a table.
 *
 * @param nullable whether its value may be null
 * @param optional whether it may be absent, which is not the same as null
 */
public record Field(String name, Type type, boolean nullable, boolean optional) {

  /** A field that always has a value. */
  public static Field of(String name, Type type) {
    return new Field(name, type, false, false);
  }

  /** The form in which names are compared: case, {@code _}, {@code -} and spaces are ignored. */
  public static String bindingName(String name) {
    return name.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
  }

  public Field orNull() {
    return new Field(name, type, true, optional);
  }

  public Field orAbsent() {
    return new Field(name, type, nullable, true);
  }

  @Override
  public String toString() {
    return name + (optional ? "?: " : ": ") + type + (nullable ? "?" : "");
  }
}
