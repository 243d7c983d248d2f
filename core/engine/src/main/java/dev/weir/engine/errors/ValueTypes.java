package dev.weir.engine.errors;

import static java.util.Objects.requireNonNull;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stores and restores the types that a value loses in JSON, where bytes and times are text.
 *
 * <p>The description of the types mirrors the value: a name for a scalar, an object for a struct,
 * and an array for a list, whose last entry stands for all further elements. That of a map is
 * {@code ["map", KEY, VALUES]}. It is null wherever JSON loses nothing.
 */
public final class ValueTypes {
  private static final String MAP = "map";
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  @SuppressWarnings("ImmutableEnumChecker") // The parsers have no state.
  private enum Scalar {
    BOOL(Boolean.class, Boolean::valueOf),
    INT64(Long.class, Long::valueOf),
    BIG_INTEGER(BigInteger.class, BigInteger::new),
    FLOAT32(Float.class, Float::valueOf),
    FLOAT64(Double.class, Double::valueOf),
    DECIMAL(BigDecimal.class, BigDecimal::new),
    BYTES(byte[].class, Base64.getDecoder()::decode),
    UUID(java.util.UUID.class, java.util.UUID::fromString),
    DATE(LocalDate.class, LocalDate::parse),
    TIME(LocalTime.class, LocalTime::parse),
    INSTANT(Instant.class, Instant::parse),
    LOCAL_DATE_TIME(LocalDateTime.class, LocalDateTime::parse),
    DURATION(Duration.class, Duration::parse),
    TEXT(Object.class, text -> text);

    private static final List<Scalar> ALL = List.of(values());

    private final String label = name().toLowerCase(Locale.ROOT);
    private final Class<?> valueClass;
    private final Function<String, Object> parser;

    Scalar(Class<?> valueClass, Function<String, Object> parser) {
      this.valueClass = valueClass;
      this.parser = parser;
    }

    static Scalar of(@Nullable Object value) {
      for (int i = 0; i < ALL.size(); i++) {
        if (ALL.get(i).valueClass.isInstance(value)) {
          return ALL.get(i);
        }
      }
      return TEXT;
    }

    static Scalar named(@Nullable Object label) {
      return ALL.stream().filter(each -> each.label.equals(label)).findFirst().orElse(TEXT);
    }

    /** An edit may have put a value of another type there, which stays as it is. */
    Object restore(Object json) {
      boolean isNumeric = Number.class.isAssignableFrom(valueClass);
      boolean fits =
          json instanceof String text
              ? this != BOOL && (!isNumeric || NOT_FINITE.contains(text))
              : isNumeric && json instanceof Number;
      return fits ? parse(json) : json;
    }

    Object parse(Object json) {
      try {
        return parser.apply(json.toString());
      } catch (IllegalArgumentException | DateTimeException _) {
        return json;
      }
    }
  }

  private ValueTypes() {}

  static @Nullable Object of(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case String _, Long _, Boolean _ -> null;
      case BigDecimal number when number.scale() != 0 -> null;
      case Row row -> ofMembers(row);
      case Map<?, ?> map -> Arrays.asList(MAP, keyTypeOf(map).label, ofMembers(withTextKeys(map)));
      case List<?> list -> ofElements(list);
      default -> Scalar.of(value).label;
    };
  }

  /** Restores a value from its JSON form and the description that {@link #of} gave for it. */
  static @Nullable Object restore(@Nullable Object json, @Nullable Object types) {
    if (json instanceof Row row && types instanceof Row members) {
      return mapMembers(row, (name, value) -> restore(value, members.get(name)));
    }
    if (!(types instanceof List<?> parts) || parts.isEmpty()) {
      return json == null || types == null ? json : Scalar.named(types).restore(json);
    }
    if (json instanceof Row row && parts.size() == 3 && MAP.equals(parts.getFirst())) {
      Row members = parts.getLast() instanceof Row given ? given : Row.of();
      return withKeys((Row) requireNonNull(restore(row, members)), Scalar.named(parts.get(1)));
    }
    return json instanceof List<?> list
        ? mapElements(list, (index, element) -> restore(element, atOrLast(parts, index)))
        : json;
  }

  /**
   * Gives an edited value the types that it had before. A part that the edit has left alone, or
   * only moved within its list, is taken from {@code before}. A changed part gets its old type if
   * it fits.
   */
  public static @Nullable Object retype(@Nullable Object edited, @Nullable Object before) {
    if (edited == null || before == null) {
      return edited;
    }
    if (textOf(edited).equals(textOf(before))) {
      return before;
    }
    if (edited instanceof Map<?, ?> map && before instanceof Map<?, ?> old) {
      Row oldMembers = withTextKeys(old);
      Row members =
          mapMembers(withTextKeys(map), (name, value) -> retype(value, oldMembers.get(name)));
      return old instanceof Row ? members : withKeys(members, keyTypeOf(old));
    }
    if (edited instanceof List<?> list && before instanceof List<?> old && !old.isEmpty()) {
      Map<String, @Nullable Object> byJson = new HashMap<>();
      old.forEach(element -> byJson.putIfAbsent(textOf(element), element));
      return mapElements(
          list,
          (index, element) ->
              retype(element, byJson.getOrDefault(textOf(element), atOrLast(old, index))));
    }
    return Scalar.of(before).restore(edited);
  }

  /** A text that is the same before and after a trip through JSON, which makes floats decimals. */
  private static String textOf(@Nullable Object value) {
    return ValueText.json(withDecimals(value));
  }

  private static @Nullable Object withDecimals(@Nullable Object value) {
    return switch (value) {
      case Number number -> Scalar.DECIMAL.parse(number);
      case Map<?, ?> map -> mapMembers(withTextKeys(map), (_, member) -> withDecimals(member));
      case List<?> list -> mapElements(list, (_, element) -> withDecimals(element));
      case null, default -> value;
    };
  }

  private static @Nullable Row ofMembers(Row row) {
    List<String> names = new ArrayList<>();
    List<Object> types = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      Object type = of(row.valueAt(i));
      if (type != null) {
        names.add(row.names().asList().get(i));
        types.add(type);
      }
    }
    return types.isEmpty() ? null : Row.wrap(FieldNames.of(names), types.toArray());
  }

  private static @Nullable List<@Nullable Object> ofElements(List<?> elements) {
    List<@Nullable Object> types = new ArrayList<>();
    elements.forEach(element -> types.add(of(element)));
    while (types.size() > 1 && Objects.equals(types.getLast(), types.get(types.size() - 2))) {
      types.removeLast();
    }
    return types.stream().allMatch(Objects::isNull) ? null : new ArrayList<>(types);
  }

  private static Scalar keyTypeOf(Map<?, ?> map) {
    return map.isEmpty() ? Scalar.TEXT : Scalar.of(map.keySet().iterator().next());
  }

  private static Map<Object, @Nullable Object> withKeys(Row members, Scalar keyType) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    members.forEach((name, value) -> map.put(keyType.parse(name), value));
    return Collections.unmodifiableMap(map);
  }

  private static Row withTextKeys(Map<?, ?> map) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    map.forEach((key, value) -> members.put(ValueText.of(key), value));
    return Row.copyOf(members);
  }

  private static Row mapMembers(
      Row row, BiFunction<String, @Nullable Object, @Nullable Object> change) {
    @Nullable Object[] values = new Object[row.size()];
    Arrays.setAll(values, i -> change.apply(row.names().asList().get(i), row.valueAt(i)));
    return Row.wrap(row.names(), values);
  }

  private static List<@Nullable Object> mapElements(
      List<?> list, BiFunction<Integer, @Nullable Object, @Nullable Object> change) {
    List<@Nullable Object> elements = new ArrayList<>();
    list.forEach(element -> elements.add(change.apply(elements.size(), element)));
    return Collections.unmodifiableList(elements);
  }

  private static @Nullable Object atOrLast(List<?> list, int index) {
    return list.get(Math.min(index, list.size() - 1));
  }
}
