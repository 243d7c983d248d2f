package dev.weir.clickhouse;

import dev.weir.api.error.Errors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name with optional arguments in parentheses, such as {@code Decimal(9, 2)} or {@code
 * xxHash64(id)}. It parses types, engines, table definitions and sharding keys.
 *
 * @param arguments the text of each, unparsed
 */
record SqlExpression(String text, String name, List<String> arguments) {

  private static final int MAX_DEPTH = 100;

  static SqlExpression parse(String source) {
    String text = source.strip();
    List<String> arguments = new ArrayList<>();
    String name = text;
    int depth = 0;
    int start = 0;
    int at = 0;
    while (at < text.length()) {
      char character = text.charAt(at);
      if (character == '(' && depth++ == 0) {
        name = text.substring(0, at).strip();
        start = at + 1;
      } else if ((character == ')' && --depth == 0) || (character == ',' && depth == 1)) {
        arguments.add(text.substring(start, at).strip());
        start = at + 1;
      } else if (character == '[' || character == ']') {
        depth += character == '[' ? 1 : -1;
      }
      if (Math.abs(depth) > MAX_DEPTH) {
        throw Errors.SCHEMA_MISMATCH.because(
            "a type nests more than " + MAX_DEPTH + " levels deep");
      }
      at = SqlQuoting.isQuote(character) ? SqlQuoting.endOfQuoted(text, at) : at + 1;
    }
    arguments.remove("");
    return new SqlExpression(text, name, List.copyOf(arguments));
  }

  /** Throws {@link IllegalArgumentException} unless the argument is a number in this range. */
  int number(int index, int least, int greatest) {
    int number = Integer.parseInt(arguments.get(index));
    if (number < least || number > greatest) {
      throw new IllegalArgumentException("The number is out of range");
    }
    return number;
  }

  /** Splits an argument such as {@code price Int32} or {@code 'red' = 1}, if it has a label. */
  static Labelled labelled(String argument) {
    int end = 0;
    if (SqlQuoting.isQuote(argument.charAt(0))) {
      end = SqlQuoting.endOfQuoted(argument, 0);
    } else {
      while (end < argument.length() && Character.isJavaIdentifierPart(argument.charAt(end))) {
        end++;
      }
    }
    return argument.startsWith(" ", end)
        ? new Labelled(SqlQuoting.unquote(argument.substring(0, end)), argument.substring(end + 1))
        : new Labelled(null, argument);
  }

  record Labelled(@Nullable String label, String rest) {}
}
