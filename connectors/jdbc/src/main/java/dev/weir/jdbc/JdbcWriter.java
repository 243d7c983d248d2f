package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch in one transaction, against the table as it is then. A transaction that fails
 * for any cause but a row takes its connection with it, so the next one starts afresh.
 */
final class JdbcWriter implements SimpleSink.Writer {
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final SinkContext context;
  private final @Nullable Changes changes;
  private final UnansweredCommits unanswered;

  // Volatile, because the run may end while a write is under way.
  private volatile @Nullable Connection connection;

  JdbcWriter(JdbcSettings settings, Dialect dialect, SinkContext context) {
    this.settings = settings;
    this.dialect = dialect;
    this.context = context;
    this.unanswered = new UnansweredCommits(dialect);
    boolean applies = context.isChangeStream() && !settings.key().isEmpty();
    this.changes = applies ? new Changes(dialect, settings.key()) : null;
  }

  @Override
  public Type.Struct columns() {
    return inTransaction(
        (_, table) ->
            changes == null ? table.struct() : changes.struct(table, context.recordType()));
  }

  @Override
  public @Nullable ChangeLayout changeLayout() {
    return changes == null ? null : changes.layout();
  }

  /** Unlike TRUNCATE, a delete blocks no reader and needs no privilege of its own. */
  @Override
  public void truncate(String target) {
    inTransaction(
        (database, table) -> {
          if (table.layout().exists()) {
            Queries.execute(database, "DELETE FROM " + table.sql());
          }
          return table;
        });
  }

  @Override
  public boolean replacesByKey() {
    return !settings.key().isEmpty();
  }

  @Override
  public int[] mayOverwrite(List<Row> rows) {
    return inTransaction(
        (database, table) -> new StoredRows(database, dialect, table).withKnownKeys(rows));
  }

  @Override
  public boolean ignoresUnknownFields() {
    return settings.ignoreUnknownFields();
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    unanswered.begin(token);
    return attempt(rows, null);
  }

  /** The first attempt assumes that all rows are good. The second sets the bad ones aside. */
  private WriteResult attempt(List<Row> rows, @Nullable WeirException earlierRefusal) {
    try {
      return inTransaction((database, table) -> write(rows, database, table, earlierRefusal));
    } catch (WeirException failure) {
      if (failure.failureClass() == FailureClass.RECORD) {
        return earlierRefusal == null
            ? afterRefusal(failure, rows)
            : afterSecondRefusal(failure, rows);
      }
      if (failure.descriptor().equals(Errors.SCHEMA_MISMATCH)) {
        return new WriteResult.TableChanged(failure);
      }
      throw failure;
    }
  }

  /** The rows may only have met their own copies, from an attempt whose reply was lost. */
  private WriteResult afterRefusal(WeirException refusal, List<Row> rows) {
    Optional<WriteResult> earlier =
        unanswered.isEmpty()
            ? Optional.empty()
            : inTransaction((database, _) -> unanswered.committed(database));
    return earlier.orElseGet(() -> attempt(rows, refusal));
  }

  private WriteResult write(
      List<Row> rows,
      Connection database,
      TargetTable table,
      @Nullable WeirException earlierRefusal)
      throws SQLException {
    WriteResult result =
        resultOf(
            changes == null
                ? insert(rows, database, table, earlierRefusal)
                : changes.apply(rows, database, table, earlierRefusal));
    // An upsert can simply be repeated.
    if (!replacesByKey()) {
      unanswered.aboutToCommit(database, result);
    }
    return result;
  }

  /**
   * The second attempt has failed too. Sets duplicates aside, or has the engine halve the batch.
   */
  private WriteResult afterSecondRefusal(WeirException refusal, List<Row> rows) {
    int[] copies = mayBeCopy(refusal) ? copiesIn(rows) : new int[0];
    if (copies.length == rows.size()) {
      return WriteResult.WRITTEN;
    }
    if (copies.length > 0) {
      IntStream others =
          IntStream.range(0, rows.size()).filter(row -> Arrays.binarySearch(copies, row) < 0);
      return new WriteResult.Split(List.of(copies, others.toArray()));
    }
    return new WriteResult.SomeRowRejected(refusal);
  }

  private boolean mayBeCopy(WeirException refusal) {
    return !replacesByKey() && dialect.isDuplicate(refusal);
  }

  /** Looking all rows up costs more than writing them, so it is done only if the first is one. */
  private int[] copiesIn(List<Row> rows) {
    try {
      return inTransaction(
          (database, table) -> {
            StoredRows stored = new StoredRows(database, dialect, table);
            int[] sampled = stored.copiesAmong(rows, 0);
            return sampled.length == 0 || rows.size() == 1
                ? sampled
                : stored.copiesAmong(rows, IntStream.range(0, rows.size()).toArray());
          });
    } catch (WeirException failure) {
      // The server cannot read some row's value. The search for bad rows sets that one apart.
      if (failure.failureClass() != FailureClass.RECORD) {
        throw failure;
      }
      return new int[0];
    }
  }

  private Map<Integer, WeirException> insert(
      List<Row> rows,
      Connection database,
      TargetTable table,
      @Nullable WeirException earlierRefusal)
      throws SQLException {
    Batch batch = new Batch(rows, table, earlierRefusal);
    dialect.insert(database, table, batch);
    Map<Integer, WeirException> rejected = batch.rejected();
    int[] duplicates =
        rejected.entrySet().stream()
            .filter(row -> mayBeCopy(row.getValue()))
            .mapToInt(Map.Entry::getKey)
            .toArray();
    for (int copy : new StoredRows(database, dialect, table).copiesAmong(rows, duplicates)) {
      rejected.remove(copy);
    }
    return rejected;
  }

  private WriteResult resultOf(Map<Integer, WeirException> rejected) {
    rejected.values().forEach(cause -> cause.with(ErrorField.RESOURCE, settings.table()));
    return new WriteResult.RowsRejected(rejected);
  }

  private <T> T inTransaction(Work<T> work) {
    boolean reusable = false;
    try {
      Connection database = connected();
      database.setAutoCommit(false);
      T result = work.run(database, new TargetTable(database, settings, dialect, context));
      database.setAutoCommit(true);
      reusable = true;
      return result;
    } catch (SQLException e) {
      WeirException failure = dialect.classify(e).with(ErrorField.RESOURCE, settings.table());
      // The search for a bad row takes many transactions.
      reusable = failure.failureClass() == FailureClass.RECORD && rollBack();
      throw failure;
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    } finally {
      if (!reusable) {
        close();
      }
    }
  }

  private boolean rollBack() {
    Connection database = connection;
    if (database == null) {
      return false;
    }
    try {
      database.rollback();
      database.setAutoCommit(true);
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  private Connection connected() throws SQLException {
    Connection database = connection;
    if (database == null) {
      database = dialect.connect(settings, context.isCheck());
      connection = database;
    }
    return database;
  }

  @Override
  public void close() {
    Connection database = connection;
    connection = null;
    try {
      if (database != null) {
        database.close();
      }
    } catch (SQLException _) {
      // What was committed is durable, and the rest is rolled back.
    }
  }

  private interface Work<T> {
    T run(Connection database, TargetTable table) throws SQLException;
  }
}
