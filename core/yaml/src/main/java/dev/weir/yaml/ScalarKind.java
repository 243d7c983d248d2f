package dev.weir.yaml;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowFunction;
import dev.weir.api.type.Type;
import dev.weir.toolkit.text.Nearest;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The kinds of single value that a setting can be: how each is read, and its JSON Schema. */
enum ScalarKind {
  TEXT(String.class, "text"),
  SECRET(Secret.class, "text"),
  CHARACTER(Character.class, "one character"),
  PATH(Path.class, "a path"),
  CHARSET(Charset.class, "an encoding, such as UTF-8 or windows-1252"),
  ZONE(ZoneId.class, "a time zone, such as UTC or Europe/Berlin"),
  EXPRESSION(RowFunction.class, "an expression"),
  TYPE(Type.class, "a type"),
  BOOLEAN(Boolean.class, "true or false"),
  INT(Integer.class, "a whole number, of at most 2,147,483,647"),
  LONG(Long.class, "a whole number"),
  DOUBLE(Double.class, "a number"),
  DECIMAL(BigDecimal.class, "a number"),
  DURATION(Duration.class, "a duration with its unit, such as 500ms, 5s, 10m or 1h"),
  CHOICE(Enum.class, "a choice"),
  SIZE(Void.class, "a whole number of bytes, such as 4096, 64KiB or 512MiB"),
  SMALL_SIZE(Void.class, "a whole number of bytes under 2GiB, such as 4096, 64KiB or 16MiB");

  private static final String UNLIMITED = "unlimited";
  private static final int MAX_NUMBER_LENGTH = 100;

  private final Class<?> valueClass;
  private final String expected;

  ScalarKind(Class<?> valueClass, String expected) {
    this.valueClass = valueClass;
    this.expected = expected;
  }

  static ScalarKind of(Class<?> type, boolean size) {
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    if (size && (boxed == Long.class || boxed == Integer.class)) {
      return boxed == Long.class ? SIZE : SMALL_SIZE;
    }
    for (ScalarKind kind : values()) {
      if (kind.valueClass.isAssignableFrom(boxed)) {
        return kind;
      }
    }
    throw new IllegalArgumentException("A setting cannot be a " + type.getName());
  }

  /** Whether any text may be a value of this kind. */
  boolean isText() {
    return compareTo(TYPE) <= 0;
  }

  Object parse(Node.Scalar scalar, Class<?> type) {
    String text = scalar.text();
    try {
      return switch (this) {
        case TEXT -> text;
        case SECRET -> scalar.secret();
        case CHARACTER -> text.length() == 1 ? (Object) text.charAt(0) : refuse();
        case PATH -> text.isEmpty() ? refuse() : scalar.location().resolve(text);
        case CHARSET -> Charset.forName(text);
        case ZONE -> ZoneId.of(text);
        case EXPRESSION -> compiler().compile(scalar);
        case TYPE -> TypeNames.parse(text);
        case BOOLEAN -> truth(text);
        case INT -> number(text).intValueExact();
        case LONG -> text.equals(UNLIMITED) ? Long.MAX_VALUE : number(text).longValueExact();
        case DOUBLE -> finite(number(text).doubleValue());
        case DECIMAL -> number(text);
        case DURATION -> Quantities.duration(text);
        case CHOICE -> choice(text, type);
        case SIZE -> text.equals(UNLIMITED) ? Long.MAX_VALUE : bytes(text);
        case SMALL_SIZE -> Math.toIntExact(bytes(text));
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw refusal();
    }
  }

  Map<String, Object> schema(Class<?> type) {
    return switch (this) {
      case TEXT, SECRET, CHARACTER, PATH -> Map.of("type", List.of("string", "number", "boolean"));
      case CHARSET, ZONE, EXPRESSION, TYPE -> Map.of("type", "string");
      case BOOLEAN -> Map.of("type", "boolean");
      case INT -> Map.of("type", "integer");
      case LONG -> integerOr(UNLIMITED);
      case DOUBLE, DECIMAL -> Map.of("type", "number");
      case DURATION -> Map.of("type", "string", "pattern", "^" + Quantities.DURATION + "$");
      case CHOICE -> Map.of("enum", names(type));
      case SIZE -> integerOr(Quantities.SIZE + "|" + UNLIMITED);
      case SMALL_SIZE -> integerOr(Quantities.SIZE);
    };
  }

  /** A default as a file would write it, if it is a single value that can be shown. */
  static Optional<Object> written(@Nullable Object value) {
    if (value == null) {
      return Optional.empty();
    }
    return switch (value) {
      case Long number when number == Long.MAX_VALUE -> Optional.of(UNLIMITED);
      case String _, Boolean _, Number _ -> Optional.of(value);
      case Character _, Charset _, ZoneId _ -> Optional.of(value.toString());
      case Duration duration -> Optional.of(Quantities.written(duration));
      case Enum<?> constant -> Optional.of(name(constant));
      default -> Optional.empty();
    };
  }

  private static Map<String, Object> integerOr(String pattern) {
    return Map.of("type", List.of("integer", "string"), "pattern", "^(" + pattern + ")$");
  }

  private static RowFunctionCompiler compiler() {
    return ServiceLoader.load(RowFunctionCompiler.class, ScalarKind.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                Errors.CONFIGURATION_INVALID.because(
                    "an expression needs weir-steps on the class path"));
  }

  private Object refuse() {
    throw refusal();
  }

  private WeirException refusal() {
    return Errors.CONFIGURATION_INVALID.because("must be " + expected);
  }

  private Object truth(String text) {
    boolean isTruth = text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    return isTruth ? (Object) Boolean.parseBoolean(text) : refuse();
  }

  private Object finite(double value) {
    return Double.isFinite(value) ? (Object) value : refuse();
  }

  private BigDecimal number(String text) {
    if (text.length() > MAX_NUMBER_LENGTH) {
      throw refusal();
    }
    return new BigDecimal(text.replace("_", ""));
  }

  private long bytes(String text) {
    return text.endsWith("B") ? Quantities.bytes(text) : number(text).longValueExact();
  }

  private static Object choice(String text, Class<?> type) {
    List<String> names = names(type);
    int index = names.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw Errors.CONFIGURATION_INVALID
          .because("must be one of " + String.join(", ", names))
          .with(ErrorField.REMEDY, Nearest.advice(text, names));
    }
    return type.getEnumConstants()[index];
  }

  private static List<String> names(Class<?> type) {
    return Arrays.stream(type.getEnumConstants()).map(value -> name((Enum<?>) value)).toList();
  }

  private static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
