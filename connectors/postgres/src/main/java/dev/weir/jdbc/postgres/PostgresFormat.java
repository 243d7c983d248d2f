package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Payload;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Decodes the source's payloads, each by the {@link Columns} that it carries. */
record PostgresFormat(PostgresSourceSettings settings) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    try (Session session = Session.forQueries(settings)) {
      List<SourceTable> tables = new Catalog(session, settings).tables();
      return new Rows(tables.stream().map(table -> table.columns().schema()).toList(), new Cells());
    }
  }

  @Override
  public Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return new Framing.Frame(
        stored.bytes(), stored.offset(), 0, Columns.ofNotes(decodingNotes), null);
  }

  @Override
  public String name() {
    return "postgres";
  }

  record Rows(List<InputSchema<Cells>> expectedSchemas, Cells cursor)
      implements FormatReader<Cells> {
    @Override
    public InputSchema<Cells> begin(Payload payload) {
      if (!(payload.preamble() instanceof Columns columns)) {
        throw Errors.DECODE_FAILED.because("the payload is not a row of a PostgreSQL table");
      }
      ByteBuffer row = requireNonNull(payload.value());
      cursor.begin(
          row.array(), row.arrayOffset() + row.position(), row.arrayOffset() + row.limit());
      return columns.schema();
    }

    @Override
    public void end() {}
  }
}
