package dev.weir.jdbc;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Writes one batch to PostgreSQL with COPY: directly into the table, or through a {@link
 * StagingTable} if it needs an INSERT. Rows are sent in chunks, so the server works in parallel.
 */
final class PostgresCopy {
  private static final int CHUNK_BYTES = 1 << 16;

  private static final JdbcColumn ROW_ORDER =
      new JdbcColumn(Field.of("place", Type.INT32), "integer", false, UnaryOperator.identity());

  private final TargetTable table;
  private final InsertBatch batch;
  private final @Nullable StagingTable staging;

  /** The batch's block, if a worker has encoded its rows and they can be sent as they are. */
  private final @Nullable CopyBlock encoded;

  PostgresCopy(TargetTable table, InsertBatch batch) {
    this.table = table;
    this.batch = batch;
    boolean direct = table.key().isEmpty() && table.layout().plain();
    this.staging = direct ? null : new StagingTable(table);
    this.encoded =
        batch.block() instanceof CopyBlock block && block.fits(table.layout()) ? block : null;
  }

  void write() throws SQLException {
    for (InsertBatch.Run run : batch.runs()) {
      write(run);
    }
  }

  private void write(InsertBatch.Run run) throws SQLException {
    List<JdbcColumn> columns = run.columns();
    List<String> names = JdbcColumn.namesOf(columns);
    if (names.isEmpty()) {
      long count = IntStream.range(run.start(), run.end()).filter(batch::isAccepted).count();
      table.execute(
          "INSERT INTO " + table.sql() + " SELECT FROM generate_series(1, " + count + ")");
    } else if (staging == null) {
      copy(table.sql() + " " + SqlText.list(names), CopyEncoder.of(columns), run);
    } else {
      List<JdbcColumn> staged = Stream.concat(columns.stream(), Stream.of(ROW_ORDER)).toList();
      copy(staging.prepare(names), CopyEncoder.of(staged), run);
      staging.moveRows(names);
    }
  }

  /** A client-side failure leaves the COPY open, so the caller must close the connection. */
  private void copy(String target, CopyEncoder encoder, InsertBatch.Run run) throws SQLException {
    String sql = "COPY " + target + " FROM STDIN (FORMAT " + encoder.format() + ")";
    CopyIn copy = table.connection().unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
    for (int index = run.start(); index < run.end(); index++) {
      if (batch.isAccepted(index)) {
        encode(index, run.columns().size(), encoder);
      }
      if (encoder.size >= CHUNK_BYTES) {
        send(encoder, copy);
      }
    }
    encoder.finish();
    send(encoder, copy);
    copy.endCopy();
  }

  private void encode(int index, int width, CopyEncoder encoder) {
    encoder.startRow();
    try {
      if (encoded != null) {
        encoded.copy(index, batch.fieldIndexesOf(index), encoder);
      } else {
        for (int i = 0; i < width; i++) {
          encoder.add(i, batch.valueAt(index, i));
        }
      }
    } catch (WeirException failure) {
      encoder.discardRow();
      batch.reject(index, failure);
      return;
    }
    if (staging != null) {
      encoder.add(width, (long) index);
    }
  }

  private static void send(CopyEncoder encoder, CopyIn copy) throws SQLException {
    copy.writeToCopy(encoder.bytes, 0, encoder.size);
    encoder.size = 0;
  }
}
