package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The format of the {@code weir} source. Each payload names its own fields, so it can be replayed.
 * If these are exactly the components of the pipeline's Java record, in order, generated code reads
 * the payload straight into the record. Any other payload is read as a row first, so that a sender
 * cannot make the receiver generate code for ever new names.
 *
 * @param type what the payloads are decoded into
 */
record WireRecordFormat(Class<?> type) implements Format {
  private static final Read<RecordReader> ROW =
      new Read.OfObject<>(Type.Struct.OPEN, RecordReader::row, _ -> {});
  private static final Read<RecordReader> VALUE =
      new Read.OfObject<>(Type.ANY, RecordReader::nextValue, RecordReader::nextValue);
  private static final Map<String, String> NOTES =
      Map.of("version", Integer.toString(BatchMessage.VERSION));

  @Override
  public boolean isSchemaless() {
    return true;
  }

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    if (!type.isRecord()) {
      return new Reader(new RecordReader(), new InputSchema<>(ROW, NOTES));
    }
    List<String> names =
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
    Read<RecordReader> fields =
        new Read.Fields<>(names.stream().map(name -> new Read.Member<>(name, VALUE)).toList());
    Read<RecordReader> either =
        new Read.Union<>(reader -> reader.skipExpectedNames() ? 0 : 1, List.of(fields, ROW));
    return new Reader(new RecordReader(names), new InputSchema<>(either, NOTES));
  }

  @Override
  public String name() {
    return "weir";
  }

  private record Reader(RecordReader cursor, InputSchema<RecordReader> schema)
      implements FormatReader<RecordReader> {
    @Override
    public List<InputSchema<RecordReader>> expectedSchemas() {
      return List.of(schema);
    }

    @Override
    public InputSchema<RecordReader> begin(Payload payload) {
      cursor.pointAt(requireNonNull(payload.value()));
      return schema;
    }

    @Override
    public void end() {
      cursor.requireEnd();
    }
  }
}
