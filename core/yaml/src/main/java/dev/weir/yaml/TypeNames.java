package dev.weir.yaml;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.toolkit.text.Nearest;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that files give to types, such as {@code int} and {@code decimal(18,2)}. */
public final class TypeNames {
  private static final int MAX_DIGITS = 9;
  private static final int MAX_PRECISION = 1_000;
  private static final Pattern FORM =
      Pattern.compile("(\\w+) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,9}) *)?\\))?");
  private static final Map<String, Type> NAMED = named();

  private TypeNames() {}

  /**
   * The type of this name, in any case.
   *
   * @throws WeirException {@code core.configuration.invalid}, with the nearest name
   */
  public static Type parse(String name) {
    Matcher form = FORM.matcher(name.strip().toLowerCase(Locale.ROOT));
    Type plain = form.matches() ? NAMED.get(form.group(1)) : null;
    if (plain == null) {
      throw Errors.CONFIGURATION_INVALID
          .because("there is no such type")
          .with(
              ErrorField.REMEDY,
              Nearest.advice(form.matches() ? form.group(1) : "", NAMED.keySet()));
    }
    if (form.group(2) == null) {
      return plain;
    }
    int first = Integer.parseInt(form.group(2));
    if (plain instanceof Type.Decimal) {
      return decimal(first, form.group(3) == null ? 0 : Integer.parseInt(form.group(3)));
    }
    require(form.group(3) == null, "only decimal takes two numbers");
    return switch (plain) {
      case Type.Time _ -> new Type.Time(digits(first));
      case Type.Timestamp _ -> new Type.Timestamp(digits(first));
      case Type.LocalTimestamp _ -> new Type.LocalTimestamp(digits(first));
      case Type.Bytes _ -> new Type.Bytes(OptionalInt.of(first));
      default -> throw Errors.CONFIGURATION_INVALID.because("this type takes no number");
    };
  }

  private static Type decimal(int precision, int scale) {
    require(
        precision >= 1 && precision <= MAX_PRECISION && scale <= precision,
        "a decimal has 1 to 1,000 digits, and no more than that after the point");
    return new Type.Decimal(precision, scale);
  }

  private static int digits(int digits) {
    require(digits <= MAX_DIGITS, "a second has 0 to 9 decimals");
    return digits;
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw Errors.CONFIGURATION_INVALID.because(rule);
    }
  }

  private static Map<String, Type> named() {
    Map<String, Type> types = new LinkedHashMap<>();
    types.put("text", Type.TEXT);
    types.put("int", Type.INT64);
    types.put("decimal", Type.Decimal.UNBOUNDED);
    types.put("float", Type.FLOAT64);
    types.put("bool", Type.BOOL);
    types.put("date", Type.DATE);
    types.put("time", new Type.Time(MAX_DIGITS));
    types.put("timestamp", new Type.Timestamp(MAX_DIGITS));
    types.put("local_timestamp", new Type.LocalTimestamp(MAX_DIGITS));
    types.put("duration", Type.DURATION);
    types.put("uuid", Type.UUID);
    types.put("bytes", Type.BYTES);
    types.put("float32", Type.FLOAT32);
    types.put("float64", Type.FLOAT64);
    for (int bits = 8; bits <= 256; bits *= 2) {
      types.put("int" + bits, new Type.Int(bits, true));
      types.put("uint" + bits, new Type.Int(bits, false));
    }
    // What CEL calls them.
    types.put("string", Type.TEXT);
    types.put("double", Type.FLOAT64);
    return types;
  }
}
