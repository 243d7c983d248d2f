package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Writes one batch to PostgreSQL by COPY: into the table, or where that would not do, through a
 * {@link StagingTable}. Rows are sent as they are encoded, so the server works meanwhile.
 */
final class PostgresCopy {
  private static final int CHUNK_BYTES = 1 << 16;

  /** The staging table's column for the order of the rows. */
  private static final Column PLACE =
      new Column(Field.of("place", Type.INT32), "integer", false, UnaryOperator.identity());

  private final Connection connection;
  private final TargetTable table;
  private final Batch batch;
  private final @Nullable StagingTable staging;

  PostgresCopy(Connection connection, TargetTable table, Batch batch) {
    this.connection = connection;
    this.table = table;
    this.batch = batch;
    boolean direct = table.key().isEmpty() && table.layout().plain();
    this.staging = direct ? null : new StagingTable(connection, table);
  }

  void write() throws SQLException {
    for (Batch.Run run : batch.runs()) {
      write(run);
    }
  }

  private void write(Batch.Run run) throws SQLException {
    List<Column> columns = run.columns();
    List<String> names = Column.namesOf(columns);
    if (names.isEmpty()) {
      long count = IntStream.range(run.start(), run.end()).filter(batch::isPlaced).count();
      Queries.execute(
          connection,
          "INSERT INTO " + table.sql() + " SELECT FROM generate_series(1, " + count + ")");
    } else if (staging == null) {
      copy(table.sql() + " " + SqlText.list(names), CopyData.of(columns), run);
    } else {
      List<Column> staged = Stream.concat(columns.stream(), Stream.of(PLACE)).toList();
      copy(staging.prepare(names), CopyData.of(staged), run);
      staging.moveRows(names);
    }
  }

  /** A failure that is not the server's leaves the COPY open, and so ends the connection. */
  private void copy(String target, CopyData data, Batch.Run run) throws SQLException {
    String sql = "COPY " + target + " FROM STDIN (FORMAT " + data.format() + ")";
    CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
    for (int index = run.start(); index < run.end(); index++) {
      if (batch.isPlaced(index)) {
        encode(index, run.columns().size(), data);
      }
      if (data.size >= CHUNK_BYTES) {
        send(data, copy);
      }
    }
    data.finish();
    send(data, copy);
    copy.endCopy();
  }

  private void encode(int index, int width, CopyData data) {
    data.startRow();
    for (int i = 0; i < width; i++) {
      try {
        data.add(i, batch.valueAt(index, i));
      } catch (WeirException failure) {
        data.discardRow();
        batch.reject(index, failure.with(ErrorField.FIELD, data.columns[i].name()));
        return;
      }
    }
    if (staging != null) {
      data.add(width, (long) index);
    }
  }

  private static void send(CopyData data, CopyIn copy) throws SQLException {
    copy.writeToCopy(data.bytes, 0, data.size);
    data.size = 0;
  }
}
