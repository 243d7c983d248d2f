package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** The {@code weir} source's format. Each payload names its own fields, so it can be replayed. */
record WireRecordFormat() implements Format {
  private static final InputSchema<Reader> SCHEMA =
      new InputSchema<>(
          new Read.OfObject<>(Type.Struct.OPEN, reader -> reader.rows.read(reader.record), _ -> {}),
          Map.of("version", Integer.toString(BatchMessage.VERSION)));

  @Override
  public boolean isSchemaless() {
    return true;
  }

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new Reader();
  }

  @Override
  public String name() {
    return "weir";
  }

  private static final class Reader implements FormatReader<Reader> {
    private final RecordReader rows = new RecordReader();
    private ByteBuffer record = ByteBuffer.allocate(0);

    @Override
    public List<InputSchema<Reader>> expectedSchemas() {
      return List.of(SCHEMA);
    }

    @Override
    public InputSchema<Reader> begin(Payload payload) {
      record = requireNonNull(payload.value());
      return SCHEMA;
    }

    @Override
    public Reader cursor() {
      return this;
    }

    @Override
    public void end() {}
  }
}
