package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.boxed;

import com.google.re2j.Pattern;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The classes of plain values, and their type names in expressions. */
final class CelTypes {
  private static final Map<Class<?>, String> NAMES =
      Map.ofEntries(
          Map.entry(Boolean.class, "bool"),
          Map.entry(Long.class, "int"),
          Map.entry(BigInteger.class, "int"),
          Map.entry(Double.class, "double"),
          Map.entry(Float.class, "double"),
          Map.entry(BigDecimal.class, "decimal"),
          Map.entry(String.class, "string"),
          Map.entry(byte[].class, "bytes"),
          Map.entry(UUID.class, "uuid"),
          Map.entry(LocalDate.class, "date"),
          Map.entry(LocalTime.class, "time"),
          Map.entry(LocalDateTime.class, "datetime"),
          Map.entry(Instant.class, "timestamp"),
          Map.entry(Duration.class, "duration"),
          Map.entry(List.class, "list"),
          Map.entry(Map.class, "map"));

  private static final Map<Class<?>, String> PARAMETERS =
      Map.of(
          Pattern.class, "regular expression",
          ZoneId.class, "zone",
          DateTimeFormatter.class, "pattern",
          RoundingMode.class, "rounding mode",
          ChronoUnit.class, "unit",
          TemporalAccessor.class, "date or time");

  private CelTypes() {}

  static boolean isValueClass(Class<?> type) {
    return NAMES.containsKey(type);
  }

  /** Also true for {@code uint}, which is a type in CEL although no value has it here. */
  static boolean isName(String name) {
    return NAMES.containsValue(name) || name.equals("null_type") || name.equals("uint");
  }

  /** The class by which overloads are chosen; {@code Object} for null. */
  static Class<?> classOf(@Nullable Object value) {
    return switch (value) {
      case null -> Object.class;
      case List<?> _ -> List.class;
      case Map<?, ?> _ -> Map.class;
      default -> value.getClass();
    };
  }

  static Class<?> classOf(Type type) {
    return type instanceof Type.Struct ? Map.class : type.valueClass();
  }

  /** The type that holds every value of a class. */
  static Type typeOf(Class<?> type) {
    return ValueKind.ofClass(type).type();
  }

  static String nameOf(@Nullable Object value) {
    return value == null ? "null_type" : name(classOf(value));
  }

  static String name(Class<?> type) {
    return NAMES.getOrDefault(boxed(type), PARAMETERS.getOrDefault(type, "dyn"));
  }

  /** Such as {@code (string, int)}. */
  static String names(List<Class<?>> types) {
    return types.stream().map(CelTypes::name).collect(Collectors.joining(", ", "(", ")"));
  }
}
