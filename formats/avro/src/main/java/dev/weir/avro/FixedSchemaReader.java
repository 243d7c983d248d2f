package dev.weir.avro;

import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Payload;
import java.util.List;

/** Reads payloads that are bare values of one schema. */
record FixedSchemaReader(InputSchema<AvroCursor> schema, AvroCursor cursor)
    implements FormatReader<AvroCursor> {
  @Override
  public List<InputSchema<AvroCursor>> expectedSchemas() {
    return List.of(schema);
  }

  @Override
  public InputSchema<AvroCursor> begin(Payload payload) {
    cursor.reset(payload);
    return schema;
  }

  @Override
  public void end() {
    cursor.requireEnd();
  }
}
