package dev.weir.jdbc.postgres;

import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Payload;
import dev.weir.fuzz.FormatDriver;
import dev.weir.fuzz.Inputs;
import dev.weir.fuzz.Oracle;
import dev.weir.jdbc.postgres.Catalog.Attribute;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The replication stream, the text of values, and the source's checkpoint. */
public final class PostgresTargets {
  private static final PostgresSourceSettings SETTINGS =
      PostgresSourceSettings.builder().url("jdbc:postgresql://127.0.0.1/shop").tables("t").build();

  /** The index of a type in this list serves as its oid. */
  private static final List<String> TYPES =
      List.of("text", "int4", "numeric", "uuid", "bytea", "timestamptz", "jsonb", "float8", "bool");

  private static final SourceTable TABLE =
      new SourceTable("t", "t", 1, false, new TableColumns(List.of()));

  private static final PostgresCheckpoint PROGRESS =
      PostgresCheckpoint.NONE.with(
          TABLE,
          new PostgresCheckpoint.TableState("", PostgresCheckpoint.SnapshotStage.DONE, 0, 0));

  private static final Catalog CATALOG =
      new Catalog(null, SETTINGS) {
        @Override
        List<Attribute> attributes(long table) {
          return List.of(new Attribute("id", 1, -1, 0, true, false));
        }

        @Override
        TableColumns columns(String table, List<Attribute> attributes) {
          return new TableColumns(attributes.stream().map(PostgresTargets::columnOf).toList());
        }
      };

  private static final RowLookup ALL_ROWS_GONE =
      new RowLookup(null, SETTINGS) {
        @Override
        void awaitVisible(int transaction) {}

        @Override
        Optional<Tuple> find(SourceTable table, TableColumns columns, List<String> key) {
          return Optional.empty();
        }
      };

  private PostgresTargets() {}

  /** Messages of pgoutput, each after a byte with its length. */
  public static void changes(byte[] input, Oracle oracle) throws IOException {
    ChangeQueue queue = new ChangeQueue(FormatDriver.LANE, PROGRESS, 64 << 20);
    Relations relations = new Relations(CATALOG, List.of(TABLE), PROGRESS);
    ChangeDecoder decoder =
        new ChangeDecoder(queue, 0, relations, ALL_ROWS_GONE, FormatDriver.CONTEXT.metrics());
    oracle.attempt(
        () -> {
          for (InputStream in = new ByteArrayInputStream(input); in.available() > 0; ) {
            decoder.decode(ByteBuffer.wrap(in.readNBytes(in.read())));
          }
          return decoder;
        },
        Oracle.PROTOCOL);
    queue.flush(() -> {});
    for (Payload change : queue.take(_ -> true, Duration.ZERO).payloads()) {
      var _ = change.headers();
      Oracle.requireStorable(change.change().key());
    }
  }

  /** A line that describes a column as an error record does, and then a row of that column. */
  public static void value(byte[] input, Oracle oracle) throws IOException {
    Frame stored = new Frame(ByteBuffer.wrap(Inputs.after(input, 1)), 0, 0, null, null);
    Map<String, String> notes = Map.of("column.1", Inputs.lines(input, 2)[0]);
    new FormatDriver<>(new PostgresFormat.Rows(List.of(), new CellCursor()))
        .records(new PostgresFormat(SETTINGS).restore(stored, notes), oracle);
  }

  public static void checkpoint(byte[] input, Oracle oracle) throws IOException {
    Path folder = Inputs.file("postgres.checkpoint", input).getParent();
    oracle.attempt(new PostgresCheckpointFile(folder)::load, Oracle.STATE);
  }

  private static TableColumns.Column columnOf(Catalog.Attribute attribute) {
    String type = TYPES.get((int) (attribute.type() % TYPES.size()));
    return new TableColumns.Column(
        attribute.name(), new SourceColumnType(type, attribute.modifier(), 0), attribute.inKey());
  }
}
