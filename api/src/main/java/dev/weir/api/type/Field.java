package dev.weir.api.type;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A field of a struct, or a column of a table.
 *
 * @param nullable whether its value may be null
 * @param optional whether it may be absent, which is not the same as null
 */
public record Field(String name, Type type, boolean nullable, boolean optional) {
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[^_])[_ -]+|(?<=[\\p{Ll}\\d])(?=\\p{Lu})");

  /** A field that always has a value. */
  public static Field of(String name, Type type) {
    return new Field(name, type, false, false);
  }

  /**
   * The form in which names are compared, the same for all conventions of one name. Case and the
   * separators {@code _}, {@code -} and space are ignored, but for leading underscores ({@code _id}
   * is not {@code id}) and a separator between digits ({@code q1_1} is not {@code q11}).
   */
  public static String bindingName(String name) {
    return bindingName(name, name.length());
  }

  /** Stops after {@code maxLength} characters, since a record's key can be very long. */
  static String bindingName(String name, int maxLength) {
    StringBuilder kept = new StringBuilder();
    boolean leading = true;
    boolean separated = false;
    for (int i = 0; i < name.length() && kept.length() <= maxLength; i++) {
      char next = name.charAt(i);
      leading &= next == '_';
      if (!leading && (next == '_' || next == '-' || next == ' ')) {
        separated = !kept.isEmpty();
        continue;
      }
      if (separated
          && Character.isDigit(next)
          && Character.isDigit(kept.charAt(kept.length() - 1))) {
        kept.append('_');
      }
      kept.append(next);
      separated = false;
    }
    return kept.toString().toLowerCase(Locale.ROOT);
  }

  /**
   * Whether two names are the same two or more words, as {@code orderId} and {@code ORDER_ID} are.
   * Without a header or schema, only such names can safely be treated as one field: in JSON, {@code
   * e} and {@code E} are often different fields.
   */
  public static boolean areSameWords(String one, String other) {
    String[] words = WORD_BREAK.split(one);
    return words.length > 1
        && String.join(" ", words).equalsIgnoreCase(String.join(" ", WORD_BREAK.split(other)));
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
