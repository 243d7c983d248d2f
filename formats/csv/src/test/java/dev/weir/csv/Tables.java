package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Metrics;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads and writes as the engine does. A result is a record, or its failure. */
final class Tables {
  private static final Lane LANE = new Lane("test", "0");

  private Tables() {}

  private record TestPayload(Lane lane, long offset, ByteBuffer value, Preamble preamble)
      implements Payload {}

  private record Context(Type.Struct recordType, boolean isSchemaless) implements SinkContext {
    @Override
    public String pipeline() {
      return "test";
    }

    @Override
    public Path stateDirectory() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Metrics metrics() {
      throw new UnsupportedOperationException();
    }
  }

  static CsvSettings.Builder settings() {
    return CsvSettings.builder();
  }

  static SinkContext context(Type.Struct recordType) {
    return new Context(recordType, false);
  }

  static SinkContext schemaless() {
    return new Context(Type.Struct.OPEN, true);
  }

  static Payload payload(Frame frame) {
    return new TestPayload(LANE, 0, frame.bytes(), frame.preamble());
  }

  static CsvReader reader(CsvSettings settings) {
    return new CsvReader(new CsvFormat(settings, Delimiters.COMMA));
  }

  static List<Frame> frames(InputStream in, long resumeOffset, CsvSettings settings) {
    Framing.Framer framer = Csv.of(Row.class, settings).format().framing().open(in, resumeOffset);
    List<Frame> frames = new ArrayList<>();
    try {
      for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
        frames.add(frame);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return frames;
  }

  static List<Frame> frames(String file, CsvSettings settings) {
    return frames(new ByteArrayInputStream(file.getBytes(UTF_8)), 0, settings);
  }

  static List<Object> read(String file) {
    return read(file, settings());
  }

  static List<Object> read(String file, CsvSettings.Builder settings) {
    return read(file.getBytes(UTF_8), settings.build(), Row.class);
  }

  static <T> List<Object> read(byte[] file, CsvSettings settings, Class<T> type) {
    CsvReader reader = reader(settings);
    Decoder<CsvCursor, T> decoder = null;
    List<Object> results = new ArrayList<>();
    for (Frame frame : frames(new ByteArrayInputStream(file), 0, settings)) {
      InputSchema<CsvCursor> schema = reader.begin(payload(frame));
      decoder = decoder == null ? Binder.decoder(schema.root(), Shape.of(type)) : decoder;
      results.add(frame.defect() == null ? decode(decoder, reader) : frame.defect());
    }
    return results;
  }

  static List<Object> readMessage(byte[] message, CsvReader reader) {
    byte[] batch = new byte[message.length + 2];
    System.arraycopy(message, 0, batch, 1, message.length);
    InputSchema<CsvCursor> schema =
        reader.begin(new TestPayload(LANE, 0, ByteBuffer.wrap(batch, 1, message.length), null));
    Decoder<CsvCursor, Row> decoder = Binder.decoder(schema.root(), Shape.of(Row.class));
    List<Object> results = new ArrayList<>();
    do {
      results.add(decode(decoder, reader));
    } while (reader.nextRecord());
    return results;
  }

  static String write(List<Row> rows, CsvSettings.Builder settings) {
    RowFormat.Layout layout = Csv.writer(settings.build()).openStream(context(Type.Struct.OPEN));
    OutputBuffer out = new OutputBuffer();
    rows.forEach(layout.newEncoder(out)::encode);
    return new String(layout.opening(), UTF_8) + new String(out.toByteArray(), UTF_8);
  }

  static void assertFailure(Object result, String code, String... words) {
    assertThat(result).isInstanceOf(WeirException.class);
    assertThat(((WeirException) result).getMessage()).startsWith(code).contains(words);
  }

  private static Object decode(Decoder<CsvCursor, ?> decoder, CsvReader reader) {
    try {
      return decoder.decode(reader.cursor());
    } catch (WeirException failure) {
      return failure;
    }
  }
}
