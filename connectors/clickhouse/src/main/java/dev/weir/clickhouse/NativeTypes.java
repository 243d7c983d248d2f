package dev.weir.clickhouse;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.util.ArrayList;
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
   * @param declared what the records hold for this column, or {@link Type#ANY}
   * @throws WeirException if the type, or one inside it, is not supported
   */
  static NativeType of(String typeName, Type declared) {
    try {
      return of(SqlExpression.parse(typeName), declared);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | NoSuchElementException _) {
      throw unsupported(typeName);
    }
  }

  private static NativeType of(SqlExpression expression, Type declared) {
    List<String> arguments = expression.arguments();
    return switch (expression.name()) {
      case "Nullable" -> nullable(of(arguments.getFirst(), declared), expression);
      case "LowCardinality" -> lowCardinality(of(arguments.getFirst(), declared));
      case "SimpleAggregateFunction" -> of(arguments.getLast(), declared);
      case "Array" -> array(of(arguments.getFirst(), elementOf(declared)));
      case "Map" -> map(arguments, declared);
      case "Tuple" -> tuple(expression, declared);
      case "Nested" -> array(tuple(expression, elementOf(declared)));
      case "Point" -> of("Tuple(Float64, Float64)", declared);
      case "Ring", "LineString" -> of("Array(Point)", declared);
      case "Polygon", "MultiLineString" -> of("Array(Ring)", declared);
      case "MultiPolygon" -> of("Array(Polygon)", declared);
      default -> scalar(expression, declared);
    };
  }

  /** The declared type of a struct's field, or null if the records do not declare it. */
  static @Nullable Type fieldOf(Type declared, String name) {
    if (!(declared instanceof Type.Struct struct)) {
      return null;
    }
    Type looseMatch = null;
    for (Field field : struct.fields()) {
      if (field.name().equals(name)) {
        return field.type();
      }
      if (Field.bindingName(field.name()).equals(Field.bindingName(name))) {
        looseMatch = field.type();
      }
    }
    return looseMatch;
  }

  static Type elementOf(Type declared) {
    return declared instanceof Type.ListOf list ? list.element() : Type.ANY;
  }

  private static NativeType scalar(SqlExpression expression, Type declared) {
    String name = expression.text();
    StringForm form = StringForm.forType(declared);
    return switch (expression.name()) {
      case "Bool" -> NumberTypes.bool(name);
      case "Float32" -> NumberTypes.float32(name);
      case "Float64" -> NumberTypes.float64(name);
      case "Decimal" ->
          NumberTypes.decimal(
              name, expression.number(0, 1, MAX_PRECISION), expression.number(1, 0, MAX_PRECISION));
      case "String" -> NativeType.scalar(name, form.type(), into -> new StringColumn(into, form));
      case "FixedString" ->
          IdentifierTypes.fixedString(name, form.type(), expression.number(0, 1, MAX_FIXED_BYTES));
      case "UUID" -> IdentifierTypes.uuid(name);
      case "Enum8" -> IdentifierTypes.enumeration(expression, 1);
      case "Enum16" -> IdentifierTypes.enumeration(expression, 2);
      case "Date" -> TimeTypes.date(name, 2);
      case "Date32" -> TimeTypes.date(name, 4);
      case "DateTime" -> TimeTypes.timestamp(name, 4, 0);
      case "DateTime64" -> TimeTypes.timestamp(name, 8, expression.number(0, 0, MAX_DIGITS));
      case "Time" -> TimeTypes.time(name, 4, 0);
      case "Time64" -> TimeTypes.time(name, 8, expression.number(0, 0, MAX_DIGITS));
      case "IPv4" ->
          declared instanceof Type.Int
              ? NumberTypes.integer(name, new Type.Int(32, false))
              : IdentifierTypes.ipv4(name);
      case "IPv6" ->
          form == StringForm.BYTES
              ? IdentifierTypes.fixedString(name, new Type.Bytes(OptionalInt.of(16)), 16)
              : IdentifierTypes.ipv6(name);
      case "JSON" -> {
        TypedPaths paths = TypedPaths.of(expression);
        yield NativeType.scalar(
            name, Type.ANY, into -> new JsonColumn(new StringColumn(into, StringForm.TEXT), paths));
      }
      default -> integer(expression);
    };
  }

  private static NativeType integer(SqlExpression expression) {
    Matcher match = INTEGER.matcher(expression.text());
    if (!match.matches()) {
      throw unsupported(expression.text());
    }
    Type.Int type = new Type.Int(Integer.parseInt(match.group(2)), match.group(1).isEmpty());
    return NumberTypes.integer(expression.text(), type);
  }

  private static NativeType nullable(NativeType inner, SqlExpression expression) {
    if (inner.nullableVariant() == null) {
      throw unsupported(expression.text());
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

  private static NativeType map(List<String> arguments, Type declared) {
    Type.MapOf shape = declared instanceof Type.MapOf map ? map : null;
    NativeType key = of(arguments.getFirst(), shape == null ? Type.ANY : shape.key());
    NativeType value = of(arguments.getLast(), shape == null ? Type.ANY : shape.value());
    return NativeType.composite(
        "Map(" + key.name() + ", " + value.name() + ")",
        new Type.MapOf(key.type(), value.type(), value.nullable()),
        buffers ->
            MapColumn.of(buffers.create(), key.newBuilder(buffers), value.newBuilder(buffers)));
  }

  /** Unnamed members take the names of the records' struct by position, or else 1, 2, 3. */
  private static NativeType tuple(SqlExpression expression, Type declared) {
    List<String> arguments = expression.arguments();
    if (arguments.isEmpty()) {
      throw unsupported(expression.text());
    }
    List<Field> byPosition = declared instanceof Type.Struct struct ? struct.fields() : List.of();
    Map<String, NativeType> members = new LinkedHashMap<>();
    StringJoiner name = new StringJoiner(", ", "Tuple(", ")");
    for (int i = 0; i < arguments.size(); i++) {
      SqlExpression.Labelled argument = SqlExpression.labelled(arguments.get(i));
      String label = argument.label();
      String position =
          byPosition.size() == arguments.size() ? byPosition.get(i).name() : String.valueOf(i + 1);
      String field = label == null ? position : label;
      NativeType member =
          of(argument.rest(), Objects.requireNonNullElse(fieldOf(declared, field), Type.ANY));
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

  static WeirException unsupported(String typeName) {
    return Errors.SCHEMA_MISMATCH.because("the column type " + typeName + " is not supported");
  }
}
