package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.source.Framing;
import java.util.List;
import java.util.Map;

/** Chooses the reader that the settings ask for. */
record AvroFormat(AvroSettings settings) implements Format {
  @Connector("avro")
  AvroFormat {}

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    InputSchemas schemas = new InputSchemas(settings);
    if (isContainer()) {
      return new ContainerReader(schemas);
    }
    if (settings.registry() == null) {
      String writer = requireNonNull(settings.schema());
      return new FixedSchemaReader(
          schemas.ofFixed(Schemas.parseSetting(writer, "schema")), schemas.newCursor());
    }
    return new ConfluentReader(new Registry(settings), schemas, topics, System::nanoTime);
  }

  @Override
  public Framing framing() {
    Settings.require(
        isContainer(),
        "format",
        "an Avro file has its own schema, so set neither registry nor schema");
    // A record may take only a quarter of the limit, because its bytes are copied several times on
    // the way to a sink or an error record.
    return (in, resumeOffset) ->
        new ContainerFramer(in, resumeOffset, settings.maxRecordMemory() / 4);
  }

  private boolean isContainer() {
    return settings.registry() == null && settings.schema() == null;
  }

  @Override
  public Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    String writer = decodingNotes.get(InputSchemas.WRITER_SCHEMA_NOTE);
    // A message is a whole container and has its own schema. A value from a file needs the stored
    // one.
    if (!isContainer() || writer == null || ContainerFramer.startsContainer(stored.bytes())) {
      return stored;
    }
    return new Framing.Frame(
        stored.bytes(), stored.offset(), 0, new ContainerReader.StoredSchema(writer), null);
  }

  @Override
  public String name() {
    return "avro";
  }
}
