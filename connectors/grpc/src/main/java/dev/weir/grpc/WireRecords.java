package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The format of the {@code weir} source. Each payload names its own fields, so it can be replayed.
 */
record WireRecords() implements Format {
  private static final InputSchema<Reader> SCHEMA =
      new InputSchema<>(
          new Read.OfObject<>(Type.Struct.OPEN, Reader::read, _ -> {}),
          Map.of("version", Integer.toString(Batch.VERSION)));

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new Reader();
  }

  @Override
  public String name() {
    return "weir";
  }

  private static final class Reader implements FormatReader<Reader> {
    private final RecordReader records = new RecordReader();
    private @Nullable ByteBuffer payload;

    @Override
    public List<InputSchema<Reader>> expectedSchemas() {
      return List.of(SCHEMA);
    }

    @Override
    public InputSchema<Reader> begin(Payload next) {
      payload = next.value();
      return SCHEMA;
    }

    @Override
    public Reader cursor() {
      return this;
    }

    @Override
    public void end() {}

    private Row read() {
      return records.read(requireNonNull(payload));
    }
  }
}
