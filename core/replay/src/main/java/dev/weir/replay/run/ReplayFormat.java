package dev.weir.replay.run;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pipeline's format, except that a stored current value needs no decoding. */
record ReplayFormat(Format format) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new Reader<>(format.open(topics, context));
  }

  @Override
  public boolean isSchemaless() {
    return format.isSchemaless();
  }

  @Override
  public String name() {
    return format.name();
  }

  @Override
  public String nameFor(Map<String, String> decodingNotes) {
    return format.nameFor(decodingNotes);
  }

  private static final class Reader<C> implements FormatReader<C> {
    private final FormatReader<C> decoding;
    private final InputSchema<C> ofCurrent;
    private @Nullable Row current;

    Reader(FormatReader<C> decoding) {
      this.decoding = decoding;
      this.ofCurrent =
          new InputSchema<>(
              new Read.OfObject<>(Type.ANY, _ -> requireNonNull(current), _ -> {}), Map.of());
    }

    @Override
    public List<InputSchema<C>> expectedSchemas() {
      return decoding.expectedSchemas();
    }

    @Override
    public @Nullable InputSchema<C> begin(Payload payload) {
      current = payload instanceof TrackedPayload tracked ? tracked.current() : null;
      return current == null ? decoding.begin(payload) : ofCurrent;
    }

    @Override
    public C cursor() {
      return decoding.cursor();
    }

    @Override
    public void end() {
      if (current == null) {
        decoding.end();
      }
    }

    @Override
    public boolean nextRecord() {
      return current == null && decoding.nextRecord();
    }

    @Override
    public void close() {
      decoding.close();
    }
  }
}
