package dev.weir.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A format with a schema. Each payload is the index of a row. */
final class TypedRows implements Format, FormatReader<Row> {
  private final InputSchema<Row> schema;
  private final List<Row> rows;
  private Row current;
  final AtomicInteger opened = new AtomicInteger();

  TypedRows(Type.Struct struct, List<Row> rows) {
    List<Read.Member<Row>> members = struct.fields().stream().map(TypedRows::member).toList();
    this.schema = new InputSchema<>(new Read.Fields<>(members), Map.of());
    this.rows = rows;
  }

  private static Read.Member<Row> member(Field field) {
    Read<Row> value = new Read.OfObject<>(field.type(), row -> row.get(field.name()), _ -> {});
    Read<Row> valueOrNull =
        new Read.Union<>(
            row -> row.get(field.name()) == null ? 0 : 1, List.of(new Read.Null<>(), value));
    return new Read.Member<>(field.name(), field.nullable() ? valueOrNull : value);
  }

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    opened.incrementAndGet();
    return this;
  }

  @Override
  public String name() {
    return "typed";
  }

  @Override
  public List<InputSchema<Row>> expectedSchemas() {
    return List.of(schema);
  }

  @Override
  public InputSchema<Row> begin(Payload payload) {
    current = rows.get(Integer.parseInt(UTF_8.decode(payload.value().duplicate()).toString()));
    return schema;
  }

  @Override
  public Row cursor() {
    return current;
  }

  @Override
  public void end() {}
}
