package dev.weir.http;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Spellings;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The source's default format: JSON, unless a request says that it is CSV. The framer marks each
 * CSV row with a preamble, by which the reader chooses the format that decodes it.
 */
record JsonOrCsv(Format json, Format csv) implements Format, Framing {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new Reader(json.open(topics, context), csv.open(topics, context));
  }

  /** Returns this object, so that the source can call {@link #openCsv} on it. */
  @Override
  public Framing framing() {
    return this;
  }

  @Override
  public Framer open(InputStream in, long resumeOffset) {
    return json.framing().open(in, resumeOffset);
  }

  Framer openCsv(InputStream in) {
    Framer rows = csv.framing().open(in, 0);
    return new Framer() {
      @Override
      public @Nullable Frame next() throws IOException {
        Frame row = rows.next();
        return row == null ? null : marked(row);
      }

      @Override
      public long offset() {
        return rows.offset();
      }
    };
  }

  @Override
  public Frame restore(Frame stored, Map<String, String> decodingNotes) {
    return isCsv(decodingNotes)
        ? marked(csv.restore(stored, decodingNotes))
        : json.restore(stored, decodingNotes);
  }

  @Override
  public boolean isSchemaless() {
    return true;
  }

  @Override
  public String name() {
    return json.name();
  }

  @Override
  public String nameFor(Map<String, String> decodingNotes) {
    return isCsv(decodingNotes) ? csv.name() : json.name();
  }

  private static boolean isCsv(Map<String, String> decodingNotes) {
    return decodingNotes.containsKey("header");
  }

  private static Frame marked(Frame row) {
    return new Frame(
        row.bytes(), row.offset(), row.line(), new CsvMarker(row.preamble()), row.defect());
  }

  private record CsvMarker(@Nullable Preamble header) implements Preamble {}

  private record CsvPayload(
      Lane lane, long offset, long line, @Nullable ByteBuffer value, @Nullable Preamble preamble)
      implements Payload {}

  private static final class Reader implements FormatReader<Object> {
    private final FormatReader<Object> json;
    private final FormatReader<Object> csv;
    private FormatReader<Object> current;

    @SuppressWarnings("unchecked") // Each schema is used only with its own reader's cursor.
    Reader(FormatReader<?> json, FormatReader<?> csv) {
      this.json = (FormatReader<Object>) json;
      this.csv = (FormatReader<Object>) csv;
      this.current = this.json;
    }

    @Override
    public List<InputSchema<Object>> expectedSchemas() {
      return json.expectedSchemas();
    }

    @Override
    public @Nullable InputSchema<Object> begin(Payload payload) {
      if (payload.preamble() instanceof CsvMarker marker) {
        current = csv;
        return csv.begin(
            new CsvPayload(
                payload.lane(), payload.offset(), payload.line(), payload.value(), marker.header));
      }
      if (current.equals(csv)) {
        // The CSV reader has set its spellings of nulls and booleans, which JSON must not inherit.
        Spellings.USUAL.makeCurrent();
        current = json;
      }
      return json.begin(payload);
    }

    @Override
    public Object cursor() {
      return current.cursor();
    }

    @Override
    public void end() {
      current.end();
    }

    @Override
    public boolean nextRecord() {
      return current.nextRecord();
    }

    @Override
    public void close() {
      json.close();
      csv.close();
    }
  }
}
