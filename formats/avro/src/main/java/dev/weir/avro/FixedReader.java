package dev.weir.avro;

import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Payload;
import java.util.List;

/** Reads payloads that are bare values of one schema. */
record FixedReader(InputSchema<Cursor> schema, Cursor cursor) implements FormatReader<Cursor> {
  @Override
  public List<InputSchema<Cursor>> expectedSchemas() {
    return List.of(schema);
  }

  @Override
  public InputSchema<Cursor> begin(Payload payload) {
    cursor.reset(payload);
    return schema;
  }

  @Override
  public void end() {
    cursor.requireEnd();
  }
}
