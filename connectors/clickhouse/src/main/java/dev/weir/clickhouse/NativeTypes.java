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
import dev.weir.clickhouse.TimeColumns.Times;
import dev.weir.clickhouse.TimeColumns.Timestamps;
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
 * Maps ClickHouse's types to Weir's. If a column accepts several, such as text or bytes, the
 * records' declared type decides, so that the choice is not made for each value.
 */
final class NativeTypes {
  private static final Pattern INTEGER = Pattern.compile("(U?)Int(8|16|32|64|128|256)");

  // The server's own limits.
  private static final int MAX_PRECISION = 76;
  private static final int MAX_DIGITS = 9;
  private static final int MAX_FIXED_BYTES = 0xFFFFFF;

  private NativeTypes() {}

  /**
   * @param given what the records hold for this column, or {@link Type#ANY}
   * @throws WeirException if the type, or one inside it, is not supported
   */
  static NativeType of(String spelling, Type given) {
    try {
      return of(SqlExpression.parse(spelling), given);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | NoSuchElementException _) {
      throw unsupported(spelling);
    }
  }

  private static NativeType of(SqlExpression term, Type given) {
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

  /** The declared type of a struct's field, or null if the records do not declare it. */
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

  private static NativeType scalar(SqlExpression term, Type given) {
    String name = term.text();
    StringForm form = StringForm.forType(given);
    return switch (term.name()) {
      case "Bool" -> NativeType.scalar(name, Type.BOOL, Bools::new);
      case "Float32" -> NativeType.scalar(name, Type.FLOAT32, into -> new Floats(into, 4));
      case "Float64" -> NativeType.scalar(name, Type.FLOAT64, into -> new Floats(into, 8));
      case "Decimal" ->
          decimal(name, term.number(0, 1, MAX_PRECISION), term.number(1, 0, MAX_PRECISION));
      case "String" -> NativeType.scalar(name, form.type(), into -> new StringColumn(into, form));
      case "FixedString" -> fixedString(name, form.type(), term.number(0, 1, MAX_FIXED_BYTES));
      case "UUID" -> NativeType.scalar(name, Type.UUID, Uuids::new);
      case "Enum8" -> enumeration(term, 1);
      case "Enum16" -> enumeration(term, 2);
      case "Date" -> NativeType.scalar(name, Type.DATE, Dates::narrow);
      case "Date32" -> NativeType.scalar(name, Type.DATE, Dates::wide);
      case "DateTime" -> NativeType.scalar(name, new Type.Timestamp(0), Timestamps::narrow);
      case "DateTime64" -> {
        int digits = term.number(0, 0, MAX_DIGITS);
        yield NativeType.scalar(
            name, new Type.Timestamp(digits), into -> Timestamps.wide(into, digits));
      }
      case "Time" -> time(name, 4, 0);
      case "Time64" -> time(name, 8, term.number(0, 0, MAX_DIGITS));
      case "IPv4" ->
          given instanceof Type.Int
              ? integer(name, new Type.Int(32, false))
              : NativeType.scalar(name, Type.TEXT, Ipv4s::new);
      case "IPv6" ->
          form == StringForm.BYTES
              ? fixedString(name, new Type.Bytes(OptionalInt.of(16)), 16)
              : NativeType.scalar(name, Type.TEXT, Ipv6s::new);
      case "JSON" -> json(name, TypedPaths.of(term));
      default -> integer(term);
    };
  }

  private static NativeType integer(SqlExpression term) {
    Matcher match = INTEGER.matcher(term.text());
    if (!match.matches()) {
      throw unsupported(term.text());
    }
    return integer(
        term.text(), new Type.Int(Integer.parseInt(match.group(2)), match.group(1).isEmpty()));
  }

  private static NativeType integer(String name, Type.Int type) {
    int width = type.bits() / Byte.SIZE;
    return NativeType.scalar(
        name,
        type,
        into ->
            width <= Long.BYTES
                ? new Integers(into, width, type.signed())
                : new WideIntegers(into, width, type.signed()));
  }

  private static NativeType decimal(String name, int precision, int scale) {
    return NativeType.scalar(
        name,
        new Type.Decimal(precision, scale),
        into -> new Decimals(into, Decimals.widthOf(precision), scale));
  }

  private static NativeType fixedString(String name, Type type, int width) {
    StringForm form = StringForm.forType(type);
    return NativeType.scalar(name, type, into -> new FixedStrings(into, width, form));
  }

  private static NativeType time(String name, int width, int digits) {
    return NativeType.scalar(
        name, new Type.Time(digits), into -> new Times(into, width, TimeColumns.tickNanos(digits)));
  }

  private static NativeType json(String name, TypedPaths paths) {
    return NativeType.scalar(
        name, Type.ANY, into -> new JsonColumn(new StringColumn(into, StringForm.TEXT), paths));
  }

  private static NativeType enumeration(SqlExpression term, int width) {
    Map<String, Long> numbers = new HashMap<>();
    for (String argument : term.arguments()) {
      SqlExpression.Labelled entry = SqlExpression.labelled(argument);
      if (entry.label() == null) {
        throw unsupported(term.text());
      }
      numbers.put(entry.label(), Long.parseLong(entry.rest().replace("=", "").strip()));
    }
    if (numbers.isEmpty()) {
      throw unsupported(term.text());
    }
    return NativeType.scalar(term.text(), Type.TEXT, into -> Enums.of(into, width, numbers));
  }

  private static NativeType nullable(NativeType inner, SqlExpression term) {
    if (inner.nullableVariant() == null) {
      throw unsupported(term.text());
    }
    return new NativeType(
        inner.nullableVariant(),
        inner.type(),
        true,
        null,
        buffers ->
            NullableColumn.of(buffers.create(), (ColumnBuilder.Scalar) inner.newBuilder(buffers)));
  }

  /** Only text gains from a dictionary. The server accepts the plain type for any other. */
  private static NativeType lowCardinality(NativeType inner) {
    boolean nullable = inner.nullable();
    if (!inner.type().equals(Type.TEXT)
        || !inner.name().equals(nullable ? "Nullable(String)" : "String")) {
      return inner;
    }
    return new NativeType(
        "LowCardinality(" + inner.name() + ")",
        Type.TEXT,
        nullable,
        nullable ? null : "LowCardinality(Nullable(String))",
        buffers -> new DictionaryColumn(buffers, nullable));
  }

  static NativeType array(NativeType element) {
    return NativeType.composite(
        "Array(" + element.name() + ")",
        new Type.ListOf(element.type(), element.nullable()),
        buffers -> new ArrayColumn(buffers.create(), element.newBuilder(buffers)));
  }

  private static NativeType map(List<String> arguments, Type given) {
    Type.MapOf shape = given instanceof Type.MapOf map ? map : null;
    NativeType key = of(arguments.getFirst(), shape == null ? Type.ANY : shape.key());
    NativeType value = of(arguments.getLast(), shape == null ? Type.ANY : shape.value());
    return NativeType.composite(
        "Map(" + key.name() + ", " + value.name() + ")",
        new Type.MapOf(key.type(), value.type(), value.nullable()),
        buffers ->
            MapColumn.of(buffers.create(), key.newBuilder(buffers), value.newBuilder(buffers)));
  }

  /** Unnamed members take the names of the records' struct by position, or else 1, 2, 3. */
  private static NativeType tuple(SqlExpression term, Type given) {
    List<String> arguments = term.arguments();
    if (arguments.isEmpty()) {
      throw unsupported(term.text());
    }
    List<Field> byPosition = given instanceof Type.Struct struct ? struct.fields() : List.of();
    Map<String, NativeType> members = new LinkedHashMap<>();
    StringJoiner name = new StringJoiner(", ", "Tuple(", ")");
    for (int i = 0; i < arguments.size(); i++) {
      SqlExpression.Labelled argument = SqlExpression.labelled(arguments.get(i));
      String label = argument.label();
      String position =
          byPosition.size() == arguments.size() ? byPosition.get(i).name() : String.valueOf(i + 1);
      String field = label == null ? position : label;
      NativeType member =
          of(argument.rest(), Objects.requireNonNullElse(fieldOf(given, field), Type.ANY));
      members.put(field, member);
      name.add(label == null ? member.name() : SqlQuoting.identifier(label) + " " + member.name());
    }
    return tuple(name.toString(), members);
  }

  static NativeType tuple(String name, Map<String, NativeType> members) {
    List<Field> fields = new ArrayList<>();
    members.forEach((field, member) -> fields.add(member.asField(field)));
    FieldNames names = FieldNames.of(members.keySet());
    return NativeType.composite(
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
