package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.Settings;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.source.Framing;
import java.util.List;

/** Chooses the reader that the settings ask for. */
record AvroFormat(AvroSettings settings) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    InputSchemas schemas = new InputSchemas(settings);
    if (isContainer()) {
      return new ContainerReader(schemas);
    }
    if (settings.registry() == null) {
      String writer = requireNonNull(settings.schema());
      return new FixedReader(schemas.ofFixed(Schemas.parseSetting(writer, "schema")));
    }
    return new ConfluentReader(new Registry(settings), schemas, topics, System::nanoTime);
  }

  @Override
  public Framing framing() {
    Settings.require(
        isContainer(),
        "format",
        "an Avro file has its own schema, so set neither registry nor schema");
    return ContainerFramer::new;
  }

  private boolean isContainer() {
    return settings.registry() == null && settings.schema() == null;
  }

  @Override
  public String name() {
    return "avro";
  }
}
