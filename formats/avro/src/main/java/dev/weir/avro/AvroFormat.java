package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import java.util.List;

/** Chooses the reader that the settings ask for. */
record AvroFormat(AvroSettings settings) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    InputSchemas schemas = new InputSchemas(settings);
    if (settings.registry() == null) {
      String writer = requireNonNull(settings.schema());
      return new FixedReader(schemas.ofFixed(Schemas.parseSetting(writer, "schema")));
    }
    return new ConfluentReader(new Registry(settings), schemas, topics, System::nanoTime);
  }

  @Override
  public String name() {
    return "avro";
  }
}
