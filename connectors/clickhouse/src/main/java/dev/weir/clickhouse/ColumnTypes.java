package dev.weir.clickhouse;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.clickhouse.IdentifierColumns.Enums;
import dev.weir.clickhouse.IdentifierColumns.FixedStrings;
import dev.weir.clickhouse.IdentifierColumns.Ipv4s;
import dev.weir.clickhouse.IdentifierColumns.Ipv6s;
import dev.weir.clickhouse.IdentifierColumns.Uuids;
import dev.weir.clickhouse.NumberColumns.Bools;
import dev.weir.clickhouse.NumberColumns.Decimals;
import dev.weir.clickhouse.NumberColumns.Floats;
import dev.weir.clickhouse.NumberColumns.Integers;
import dev.weir.clickhouse.NumberColumns.WideIntegers;
import dev.weir.clickhouse.TimeColumns.Dates;
import dev.weir.clickhouse.TimeColumns.Moments;
import dev.weir.clickhouse.TimeColumns.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Maps ClickHouse's types to Weir's. Where a column can take several, the type that the records
 * give decides, so that the choice is made once and not for each value.
 */
final class ColumnTypes {
  private static final Pattern INTEGER = Pattern.compile("(U?)Int(8|16|32|64|128|256)");

  // The server's own limits.
  private static final int MAX_PRECISION = 76;
  private static final int MAX_DIGITS = 9;
  private static final int MAX_FIXED_BYTES = 0xFFFFFF;

  private ColumnTypes() {}

  /**
   * @param given what the records hold for this column, or {@link Type#ANY}
   * @throws WeirException if the type, or one inside it, is not supported
   */
  static ColumnType of(String spelling, Type given) {
    try {
      return of(Term.parse(spelling), given);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | NoSuchElementException _) {
      throw unsupported(spelling);
    }
  }

  private static ColumnType of(Term term, Type given) {
    List<String> arguments = term.arguments();
    return switch (term.name()) {
      case "Nullable" -> nullable(of(arguments.getFirst(), given), term);
      case "LowCardinality" -> lowCardinality(of(arguments.getFirst(), given));
      case "SimpleAggregateFunction" -> of(arguments.getLast(), given);
      case "Array" -> array(of(arguments.getFirst(), elementOf(given)));
      case "Map" -> map(arguments, given);
      case "Tuple" -> tuple(term, given);
      case "Nested" -> array(tuple(term, elementOf(given)));
      case "Point" -> of("Tuple(Float64, Float64)", given);
      case "Ring", "LineString" -> of("Array(Point)", given);
      case "Polygon", "MultiLineString" -> of("Array(Ring)", given);
      case "MultiPolygon" -> of("Array(Polygon)", given);
      default -> scalar(term, given);
    };
  }

  /** What the records hold in the named field of a struct, or null if they do not declare it. */
  static @Nullable Type fieldOf(Type given, String name) {
    if (!(given instanceof Type.Struct struct)) {
      return null;
    }
    Type alike = null;
    for (Field field : struct.fields()) {
      if (field.name().equals(name)) {
        return field.type();
      }
      if (Field.bindingName(field.name()).equals(Field.bindingName(name))) {
        alike = field.type();
      }
    }
    return alike;
  }

  static Type elementOf(Type given) {
    return given instanceof Type.ListOf list ? list.element() : Type.ANY;
  }

  private static ColumnType scalar(Term term, Type given) {
    String name = term.text();
    StringForm form = StringForm.suiting(given);
    return switch (term.name()) {
      case "Bool" -> ColumnType.scalar(name, Type.BOOL, Bools::new);
      case "Float32" -> ColumnType.scalar(name, Type.FLOAT32, into -> new Floats(into, 4));
      case "Float64" -> ColumnType.scalar(name, Type.FLOAT64, into -> new Floats(into, 8));
      case "Decimal" ->
          decimal(name, term.number(0, 1, MAX_PRECISION), term.number(1, 0, MAX_PRECISION));
      case "String" -> ColumnType.scalar(name, form.type(), into -> new StringColumn(into, form));
      case "FixedString" -> fixedString(name, form.type(), term.number(0, 1, MAX_FIXED_BYTES));
      case "UUID" -> ColumnType.scalar(name, Type.UUID, Uuids::new);
      case "Enum8" -> enumeration(term, 1);
      case "Enum16" -> enumeration(term, 2);
      case "Date" -> ColumnType.scalar(name, Type.DATE, Dates::narrow);
      case "Date32" -> ColumnType.scalar(name, Type.DATE, Dates::wide);
      case "DateTime" -> ColumnType.scalar(name, new Type.Timestamp(0), Moments::narrow);
      case "DateTime64" -> {
        int digits = term.number(0, 0, MAX_DIGITS);
        yield ColumnType.scalar(
            name, new Type.Timestamp(digits), into -> Moments.wide(into, digits));
      }
      case "Time" -> time(name, 4, 0);
      case "Time64" -> time(name, 8, term.number(0, 0, MAX_DIGITS));
      case "IPv4" ->
          given instanceof Type.Int
              ? integer(name, new Type.Int(32, false))
              : ColumnType.scalar(name, Type.TEXT, Ipv4s::new);
      case "IPv6" ->
          form == StringForm.BYTES
              ? fixedString(name, new Type.Bytes(OptionalInt.of(16)), 16)
              : ColumnType.scalar(name, Type.TEXT, Ipv6s::new);
      case "JSON" -> json(name, TypedPaths.of(term));
      default -> integer(term);
    };
  }

  private static ColumnType integer(Term term) {
    Matcher match = INTEGER.matcher(term.text());
    if (!match.matches()) {
      throw unsupported(term.text());
    }
    return integer(
        term.text(), new Type.Int(Integer.parseInt(match.group(2)), match.group(1).isEmpty()));
  }

  private static ColumnType integer(String name, Type.Int type) {
    int width = type.bits() / Byte.SIZE;
    return ColumnType.scalar(
        name,
        type,
        into ->
            width <= Long.BYTES
                ? new Integers(into, width, type.signed())
                : new WideIntegers(into, width, type.signed()));
  }

  private static ColumnType decimal(String name, int precision, int scale) {
    return ColumnType.scalar(
        name,
        new Type.Decimal(precision, scale),
        into -> new Decimals(into, Decimals.widthOf(precision), scale));
  }

  private static ColumnType fixedString(String name, Type type, int width) {
    StringForm form = StringForm.suiting(type);
    return ColumnType.scalar(name, type, into -> new FixedStrings(into, width, form));
  }

  private static ColumnType time(String name, int width, int digits) {
    return ColumnType.scalar(
        name, new Type.Time(digits), into -> new Times(into, width, TimeColumns.tickNanos(digits)));
  }

  private static ColumnType json(String name, TypedPaths paths) {
    return ColumnType.scalar(
        name, Type.ANY, into -> new JsonColumn(new StringColumn(into, StringForm.TEXT), paths));
  }

  private static ColumnType enumeration(Term term, int width) {
    Map<String, Long> numbers = new HashMap<>();
    for (String argument : term.arguments()) {
      Term.Labelled entry = Term.labelled(argument);
      if (entry.label() == null) {
        throw unsupported(term.text());
      }
      numbers.put(entry.label(), Long.parseLong(entry.rest().replace("=", "").strip()));
    }
    if (numbers.isEmpty()) {
      throw unsupported(term.text());
    }
    return ColumnType.scalar(term.text(), Type.TEXT, into -> Enums.of(into, width, numbers));
  }

  private static ColumnType nullable(ColumnType inner, Term term) {
    if (inner.nullableName() == null) {
      throw unsupported(term.text());
    }
    return new ColumnType(
        inner.nullableName(),
        inner.type(),
        true,
        null,
        buffers ->
            NullableColumn.of(buffers.create(), (ColumnBuilder.Scalar) inner.newBuilder(buffers)));
  }

  /** Only text repays a dictionary. The server takes the plain type for any other. */
  private static ColumnType lowCardinality(ColumnType inner) {
    boolean nullable = inner.nullable();
    if (!inner.type().equals(Type.TEXT)
        || !inner.name().equals(nullable ? "Nullable(String)" : "String")) {
      return inner;
    }
    return new ColumnType(
        "LowCardinality(" + inner.name() + ")",
        Type.TEXT,
        nullable,
        nullable ? null : "LowCardinality(Nullable(String))",
        buffers -> new DictionaryColumn(buffers, nullable));
  }

  static ColumnType array(ColumnType element) {
    return ColumnType.composite(
        "Array(" + element.name() + ")",
        new Type.ListOf(element.type(), element.nullable()),
        buffers -> new ArrayColumn(buffers.create(), element.newBuilder(buffers)));
  }

  private static ColumnType map(List<String> arguments, Type given) {
    Type.MapOf shape = given instanceof Type.MapOf map ? map : null;
    ColumnType key = of(arguments.getFirst(), shape == null ? Type.ANY : shape.key());
    ColumnType value = of(arguments.getLast(), shape == null ? Type.ANY : shape.value());
    return ColumnType.composite(
        "Map(" + key.name() + ", " + value.name() + ")",
        new Type.MapOf(key.type(), value.type(), value.nullable()),
        buffers ->
            MapColumn.of(buffers.create(), key.newBuilder(buffers), value.newBuilder(buffers)));
  }

  /** Members without names take those of the records' struct, by position, or else 1, 2, 3. */
  private static ColumnType tuple(Term term, Type given) {
    List<String> arguments = term.arguments();
    if (arguments.isEmpty()) {
      throw unsupported(term.text());
    }
    List<Field> byPosition = given instanceof Type.Struct struct ? struct.fields() : List.of();
    Map<String, ColumnType> members = new LinkedHashMap<>();
    StringJoiner name = new StringJoiner(", ", "Tuple(", ")");
    for (int i = 0; i < arguments.size(); i++) {
      Term.Labelled argument = Term.labelled(arguments.get(i));
      String label = argument.label();
      String position =
          byPosition.size() == arguments.size() ? byPosition.get(i).name() : String.valueOf(i + 1);
      String field = label == null ? position : label;
      ColumnType member =
          of(argument.rest(), Objects.requireNonNullElse(fieldOf(given, field), Type.ANY));
      members.put(field, member);
      name.add(label == null ? member.name() : Sql.identifier(label) + " " + member.name());
    }
    return tuple(name.toString(), members);
  }

  static ColumnType tuple(String name, Map<String, ColumnType> members) {
    List<Field> fields = new ArrayList<>();
    members.forEach((field, member) -> fields.add(member.asField(field)));
    FieldNames names = FieldNames.of(members.keySet());
    return ColumnType.composite(
        name,
        new Type.Struct(fields, false),
        buffers ->
            new TupleColumn(
                names, members.values().stream().map(type -> type.newBuilder(buffers)).toList()));
  }

  private static WeirException unsupported(String spelling) {
    return Errors.SCHEMA_MISMATCH.because("the column type " + spelling + " is not supported");
  }
}
