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

/** Decodes the source's payloads, each by the {@link TableColumns} that it carries. */
record PostgresFormat(PostgresSourceSettings settings) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    try (PostgresSession session = PostgresSession.forQueries(settings)) {
      List<SourceTable> tables = new Catalog(session, settings).tables();
      return new Rows(
          tables.stream().map(table -> table.columns().schema()).toList(), new CellCursor());
    }
  }

  @Override
  public Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return new Framing.Frame(
        stored.bytes(), stored.offset(), 0, TableColumns.fromNotes(decodingNotes), null);
  }

  @Override
  public String name() {
    return "postgres";
  }

  record Rows(List<InputSchema<CellCursor>> expectedSchemas, CellCursor cursor)
      implements FormatReader<CellCursor> {
    @Override
    public InputSchema<CellCursor> begin(Payload payload) {
      if (!(payload.preamble() instanceof TableColumns columns)) {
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
