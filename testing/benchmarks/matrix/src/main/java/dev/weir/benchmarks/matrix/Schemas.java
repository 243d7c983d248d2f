package dev.weir.benchmarks.matrix;

import static java.util.Objects.requireNonNull;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Derives a shape's schema for each system from one of its rows. */
final class Schemas {
  private record Scalar(Type type, String name, String avro, String clickHouse) {}

  private static final String AVRO_MILLIS =
      "{\"type\":\"long\",\"logicalType\":\"timestamp-millis\"}";
  private static final Map<Class<?>, Scalar> SCALARS =
      Map.of(
          Long.class, new Scalar(Type.INT64, "int", "\"long\"", "Int64"),
          Double.class, new Scalar(Type.FLOAT64, "float", "\"double\"", "Float64"),
          Boolean.class, new Scalar(Type.BOOL, "bool", "\"boolean\"", "Bool"),
          String.class, new Scalar(Type.TEXT, "text", "\"string\"", "String"),
          Instant.class,
              new Scalar(new Type.Timestamp(9), "timestamp", AVRO_MILLIS, "DateTime64(3)"));

  private Schemas() {}

  static String avro(Shape shape) {
    return avro("Sample", shape.example());
  }

  private static String avro(String path, Object value) {
    return switch (value) {
      case Row row ->
          "{\"type\":\"record\",\"name\":\"%s\",\"fields\":[%s]}"
              .formatted(path, join(row, (name, field) -> avroField(path, name, field)));
      case List<?> list -> "{\"type\":\"array\",\"items\":" + avro(path, list.getFirst()) + "}";
      default -> scalar(value).avro;
    };
  }

  private static String avroField(String path, String name, Object value) {
    return "{\"name\":\"%s\",\"type\":%s}".formatted(name, avro(path + "_" + name, value));
  }

  static String clickHouseColumns(Row row) {
    return join(row, (name, value) -> name + " " + clickHouse(value));
  }

  private static String clickHouse(Object value) {
    return switch (value) {
      case Row row -> "Tuple(" + clickHouseColumns(row) + ")";
      case List<?> list -> "Array(" + clickHouse(list.getFirst()) + ")";
      default -> scalar(value).clickHouse;
    };
  }

  static Map<String, Type> csvTypes(Shape shape) {
    Map<String, Type> types = new LinkedHashMap<>();
    shape.example().forEach((name, value) -> types.put(name, scalar(value).type));
    return types;
  }

  static String csvTypesInYaml(Shape shape) {
    return join(shape.example(), (name, value) -> name + ": " + scalar(value).name);
  }

  private static Scalar scalar(@Nullable Object value) {
    return requireNonNull(SCALARS.get(requireNonNull(value).getClass()));
  }

  private static String join(Row row, BiFunction<String, Object, String> spelling) {
    StringJoiner joined = new StringJoiner(", ");
    row.forEach((name, value) -> joined.add(spelling.apply(name, requireNonNull(value))));
    return joined.toString();
  }
}
