package dev.weir.api.config.model;

import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowFunction;
import dev.weir.api.type.Type;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of single value that a setting can be, and how each is parsed. */
public enum ScalarKind {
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

  /** How a file writes {@code Long.MAX_VALUE}. */
  public static final String UNLIMITED = "unlimited";

  private static final int MAX_NUMBER_LENGTH = 100;
  private static final int MAX_QUANTITY_LENGTH = 64;
  private static final Pattern TERM = Pattern.compile("\\G(\\d+(?:\\.\\d+)?) ?([A-Za-z]+) ?");

  private final Class<?> valueClass;
  private final String expected;

  ScalarKind(Class<?> valueClass, String expected) {
    this.valueClass = valueClass;
    this.expected = expected;
  }

  /** Throws {@link IllegalArgumentException} if no setting can have this type. */
  public static ScalarKind of(Class<?> type, boolean size) {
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

  /**
   * The value that {@code text} stands for, or a failure that says what is expected. Only a
   * pipeline file can give an expression or a type.
   */
  public Object parse(String text, Class<?> type) {
    try {
      return switch (this) {
        case TEXT -> text;
        case SECRET -> Secret.of(text);
        case CHARACTER -> require(text.length() == 1, text).charAt(0);
        case PATH -> Path.of(require(!text.isEmpty(), text));
        case CHARSET -> Charset.forName(text);
        case ZONE -> ZoneId.of(text);
        case EXPRESSION, TYPE ->
            throw Errors.CONFIGURATION_INVALID.because("is not supported for " + expected);
        case BOOLEAN -> bool(text);
        case INT -> Math.toIntExact(wholeNumber(text));
        case LONG -> text.equals(UNLIMITED) ? Long.MAX_VALUE : wholeNumber(text);
        case DOUBLE -> finite(number(text).doubleValue());
        case DECIMAL -> number(text);
        case DURATION -> Duration.ofNanos(text.equals("0") ? 0 : quantity(text));
        case CHOICE -> type.getEnumConstants()[choose(text, choices(type))];
        case SIZE -> text.equals(UNLIMITED) ? Long.MAX_VALUE : bytes(text);
        case SMALL_SIZE -> Math.toIntExact(bytes(text));
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw invalid();
    }
  }

  /** How a file writes each constant of an enum. */
  public static List<String> choices(Class<?> type) {
    List<String> choices = new ArrayList<>();
    for (Object constant : type.getEnumConstants()) {
      choices.add(choiceOf(((Enum<?>) constant).name()));
    }
    return choices;
  }

  /** How a file writes the enum constant with this name. */
  public static String choiceOf(String constant) {
    return constant.toLowerCase(Locale.ROOT);
  }

  /** The index of the choice that {@code text} names. */
  public static int choose(String text, List<String> choices) {
    int index = choices.indexOf(choiceOf(text));
    if (index < 0) {
      throw Errors.CONFIGURATION_INVALID.because("must be one of " + String.join(", ", choices));
    }
    return index;
  }

  private <T> T require(boolean isValid, T value) {
    if (!isValid) {
      throw invalid();
    }
    return value;
  }

  private WeirException invalid() {
    return Errors.CONFIGURATION_INVALID.because("must be " + expected);
  }

  private boolean bool(String text) {
    boolean isTrue = text.equalsIgnoreCase("true");
    return require(isTrue || text.equalsIgnoreCase("false"), isTrue);
  }

  private double finite(double value) {
    return require(Double.isFinite(value), value);
  }

  private BigDecimal number(String text) {
    return new BigDecimal(require(text.length() <= MAX_NUMBER_LENGTH, text).replace("_", ""));
  }

  /** Plain digits avoid {@code BigDecimal}, which is slow to initialise. */
  private long wholeNumber(String text) {
    try {
      return Long.parseLong(text.replace("_", ""));
    } catch (NumberFormatException notPlain) {
      return number(text).longValueExact();
    }
  }

  private long bytes(String text) {
    return text.endsWith("B") ? quantity(text) : wholeNumber(text);
  }

  /** The sum of numbers with units, such as {@code 1h30m}. */
  private long quantity(String text) {
    Matcher term = TERM.matcher(text);
    long total = 0;
    while (text.length() <= MAX_QUANTITY_LENGTH && term.find()) {
      long unit = this == DURATION ? nanosecondsIn(term.group(2)) : bytesIn(term.group(2));
      total = Math.addExact(total, multiply(term.group(1), unit));
      if (term.end() == text.length()) {
        return total;
      }
    }
    throw invalid();
  }

  private long nanosecondsIn(String unit) {
    return switch (unit) {
      case "ms" -> 1_000_000L;
      case "s" -> 1_000_000_000L;
      case "m" -> 60_000_000_000L;
      case "h" -> 3_600_000_000_000L;
      case "d" -> 86_400_000_000_000L;
      default -> throw invalid();
    };
  }

  private long bytesIn(String unit) {
    return switch (unit) {
      case "B" -> 1;
      case "kB", "KB" -> 1_000;
      case "MB" -> 1_000_000;
      case "GB" -> 1_000_000_000;
      case "TB" -> 1_000_000_000_000L;
      case "KiB" -> 1L << 10;
      case "MiB" -> 1L << 20;
      case "GiB" -> 1L << 30;
      case "TiB" -> 1L << 40;
      default -> throw invalid();
    };
  }

  private static long multiply(String number, long unit) {
    return number.contains(".")
        ? new BigDecimal(number).multiply(BigDecimal.valueOf(unit)).longValueExact()
        : Math.multiplyExact(Long.parseLong(number), unit);
  }
}
