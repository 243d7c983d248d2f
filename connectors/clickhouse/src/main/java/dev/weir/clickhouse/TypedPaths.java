package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Spellings;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;

/**
 * The paths of a {@code JSON} column that are declared as integers, decimals, dates or instants, or
 * as arrays of those. The server would truncate 1.5 to 1, parse a decimal as a float, and clamp a
 * date. So their values are checked here, and sent as strings.
 */
record TypedPaths(Map<String, NativeType> types) {
  private static final Pattern CHECKED =
      Pattern.compile("(?:(?:Nullable|LowCardinality|Array)\\()*(?=U?Int\\d|Decimal|Date)");
  private static final int MAX_INTEGER_DIGITS = 78;

  static TypedPaths of(SqlExpression json) {
    Map<String, NativeType> types = new HashMap<>();
    for (String argument : json.arguments()) {
      SqlExpression.Labelled path = SqlExpression.labelled(argument);
      Matcher wrappers = CHECKED.matcher(path.rest());
      if (path.label() != null && !argument.startsWith("SKIP ") && wrappers.lookingAt()) {
        int depth = (int) wrappers.group().chars().filter(character -> character == '(').count();
        String leaf = path.rest().substring(wrappers.end(), path.rest().length() - depth);
        types.put(path.label(), NativeTypes.of(leaf, Type.ANY));
      }
    }
    return new TypedPaths(types);
  }

  /** Copies the parser's current token. */
  void copy(JsonParser from, JsonGenerator to) {
    boolean isValue = from.currentToken().isScalarValue() && !from.hasToken(JsonToken.VALUE_NULL);
    NativeType type = isValue ? types.get(pathOf(from.streamReadContext())) : null;
    if (type == null) {
      to.copyCurrentEventExact(from);
      return;
    }
    try {
      to.writeString(exactText(from, type));
    } catch (NumberFormatException | DateTimeException | WeirException e) {
      throw Errors.VALUE_INVALID
          .because("the path's type is " + type.name())
          .with(ErrorField.VALUE, from.getString())
          .within(pathOf(from.streamReadContext()));
    }
  }

  private static String pathOf(TokenStreamContext context) {
    if (context.inRoot()) {
      return "";
    }
    String outer = pathOf(context.getParent());
    return context.inArray() ? outer : (outer.isEmpty() ? "" : outer + ".") + context.currentName();
  }

  private static String exactText(JsonParser value, NativeType column) {
    String text = value.getString();
    boolean isNumber = value.currentToken().isNumeric();
    // The source's own spellings do not apply, because a struct's dates have just been written as
    // ISO 8601.
    Spellings spellings = Spellings.USUAL;
    return switch (column.type()) {
      // The server checks the range of an integer that comes as a string.
      case Type.Int _ ->
          number(isNumber ? new BigDecimal(text) : spellings.toWhole(text), MAX_INTEGER_DIGITS, 0);
      case Type.Decimal(int precision, int scale) ->
          number(isNumber ? new BigDecimal(text) : spellings.toDecimal(text), precision, scale);
      case Type.Timestamp(int digits) -> {
        Instant moment = spellings.toInstant(text);
        require(moment.get(ChronoField.NANO_OF_SECOND) % TimeTypes.tickNanos(digits) == 0);
        yield inRange(moment, column);
      }
      default -> inRange(spellings.toDate(text), column);
    };
  }

  private static String number(BigDecimal given, int precision, int scale) {
    BigDecimal number = given.stripTrailingZeros();
    long wholeDigits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
    require(number.scale() <= scale && wholeDigits <= precision - scale);
    return number.toPlainString();
  }

  /** Checks the range by writing the value to a temporary column of the type. */
  private static String inRange(Object value, NativeType column) {
    ((Write.OfObject) column.newBuilder(new ColumnBuffers()).writer()).write(value);
    return value.toString();
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw Errors.VALUE_INVALID.because("it has too many digits");
    }
  }
}
